#include "life/world.hpp"

#include "life/refusal.hpp"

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

Board World::flat(const Budget& budget) const {
  if (form_) bounds().addresses();
  return flat(grid().box(), budget);
}

}  // namespace lifed
