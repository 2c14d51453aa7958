#include "life/board/world.hpp"

#include <fmt/format.h>

#include "life/base/limits.hpp"
#include "life/base/refusal.hpp"
#include "life/board/edits.hpp"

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

std::vector<Activity> activity_of(const Board& board, const Box& area, const Box& except) {
  const std::vector<Point> positions = board.regions_in(area);
  if (positions.size() > limits::kListedRegions) {
    throw Refusal(Code::limit, fmt::format("more than {} regions; ask for a smaller area",
                                           limits::kListedRegions));
  }
  std::vector<Activity> all;
  for (const Point position : positions) {
    if (except.contains(position)) continue;
    const Box box = board.grid().region_box(position);
    const int changing = board.region(position)->changes.rows.size();
    all.push_back({box, changing == 0                 ? "asleep"
                        : 2 * changing > box.y.size() ? "dense"
                                                      : "sparse"});
  }
  return all;
}

void CellStorage::for_each_part(const Box& area, const Budget& budget,
                                const PartVisitor& visit) const {
  visit(flat(area, budget));
}

void CellStorage::read(const Box& area, const Budget& budget, const CellReader& reader) const {
  for_each_part(area, budget, reader.read_board);
}

std::optional<EditedWorld> CellStorage::edit_within(std::span<const Box> /*areas*/,
                                                    const BoardEdit& /*edit*/,
                                                    const Budget& /*budget*/) const {
  return std::nullopt;
}

std::optional<World> CellStorage::wiped(const Box& /*area*/, const Budget& /*budget*/) const {
  return std::nullopt;
}

std::optional<World> CellStorage::with_rule(const Rule& /*rule*/) const { return std::nullopt; }

std::optional<World> CellStorage::with_recovery(const std::function<World()>& /*recompute*/) const {
  return std::nullopt;
}

EditedWorld World::edit_within(std::span<const Box> areas, const BoardEdit& edit,
                               const Budget& budget) const {
  if (auto edited = storage_ ? storage_->edit_within(areas, edit, budget) : std::nullopt)
    return std::move(*edited);
  Edited edited = edit(flat(budget));
  return {std::move(edited.board), edited.changed};
}

World World::wiped(const Box& area, const Budget& budget) const {
  if (auto after = storage_ ? storage_->wiped(area, budget) : std::nullopt) return *after;
  Editor editor(flat(budget), budget);
  editor.wipe(area);
  return std::move(editor).finish().board;
}

World World::with_rule(const Rule& rule, const Budget& budget) const {
  if (auto after = storage_ ? storage_->with_rule(rule) : std::nullopt) return *after;
  return lifed::with_rule(flat(budget), rule, budget);
}

World World::with_recovery(const std::function<World()>& recompute) const {
  return storage_ ? storage_->with_recovery(recompute).value_or(*this) : *this;
}

Board World::flat(const Budget& budget) const {
  // `addresses` is called only for the refusal that it may throw.
  if (storage_) bounds().addresses();
  return flat(grid().box(), budget);
}

}  // namespace lifed
