#include "life/board/world.hpp"

#include "life/base/refusal.hpp"

namespace lifed {

Bounds Bounds::of(const Box& box) {
  if (box.empty()) return {};
  return {box.x.first, box.y.first, box.x.last, box.y.last};
}

Box Bounds::addresses() const {
  if (std::min(left, top) < kMinAddress || std::max(right, bottom) > kMaxAddress) {
    throw Refusal(Code::range, "the pattern reaches past 64-bit addresses");
  }
  const auto span = [](const Count& first, const Count& last) {
    return Span{first.convert_to<int64_t>(), last.convert_to<int64_t>()};
  };
  return {span(left, right), span(top, bottom)};
}

Box Bounds::within(const Box& box) const {
  const Bounds outer = of(box);
  const Bounds part{std::max(left, outer.left), std::max(top, outer.top),
                    std::min(right, outer.right), std::min(bottom, outer.bottom)};
  return part.empty() || part.bottom < part.top ? Box() : part.addresses();
}

Board World::flat(const Budget& budget) const {
  if (storage_) bounds().addresses();
  return flat(grid().box(), budget);
}

}  // namespace lifed
