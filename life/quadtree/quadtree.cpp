#include "life/quadtree/quadtree.hpp"

#include "life/quadtree/flattening.hpp"

namespace lifed {
namespace {

using Id = Quadtree::Id;
using Leaf = Quadtree::Leaf;
using Squares = Quadtree::Squares;
constexpr int kSheetLevel = Flattening::kSheetLevel;

/// Returns the distinct non-empty quarters in one half of each of `squares`. The half is the top or
/// bottom if `rows` is set, or else the left or right. `second` picks the bottom or right.
std::vector<Id> halves(const Squares& tree, int level, const std::vector<Id>& squares, bool rows,
                       bool second) {
  const int first_quarter = second ? (rows ? 2 : 1) : 0;
  std::vector<Id> found;
  for (const Id id : squares) {
    found.push_back(tree.node(level, id)[first_quarter]);
    found.push_back(tree.node(level, id)[first_quarter + (rows ? 1 : 2)]);
  }
  std::erase(found, 0);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

/// Returns the address of the first or `last` live row, or column if `rows` is false. Only the
/// squares along that side of the pattern are examined.
Count extreme(const Squares& tree, bool rows, bool last) {
  Count offset;
  std::vector<Id> outermost{tree.root()};
  for (int level = tree.level(); level > kLeafLevel; --level) {
    std::vector<Id> outer = halves(tree, level, outermost, rows, last);
    if (outer.empty() != last) bit_set(offset, level - 1);
    outermost = outer.empty() ? halves(tree, level, outermost, rows, !last) : std::move(outer);
  }
  unsigned used = 0;
  for (const Id id : outermost) {
    const Leaf& leaf = tree.leaf(id).front();
    for (int y = 0; y < kLeafSide; ++y)
      used |= rows ? static_cast<unsigned>(leaf[y] != 0) << y : leaf[y];
  }
  const int within = last ? std::bit_width(used) - 1 : std::countr_zero(used);
  return offset + within + (rows ? 1 : 0) - (Count(1) << (tree.level() - 1));
}

}  // namespace

Quadtree::Quadtree(Rule rule, Count generation, Squares squares)
    : rule_(std::move(rule)), generation_(std::move(generation)), squares_(std::move(squares)) {
  bytes_ = squares_.leaves.size() * sizeof(Leaf);
  for (const auto& nodes : squares_.levels) bytes_ += nodes.size() * sizeof(Node);
  if (squares_.root() == 0) return;

  population_ = fold<Count>(
      [](std::span<const Leaf> planes) {
        int count = 0;
        for (const uint64_t word : std::bit_cast<std::array<uint64_t, 4>>(planes[0]))
          count += std::popcount(word);
        return count;
      },
      [](int /*level*/, const auto&... quarters) { return (quarters + ...); });
  bounds_ = {extreme(squares_, false, false), extreme(squares_, true, false),
             extreme(squares_, false, true), extreme(squares_, true, true)};
  const double row_bytes = static_cast<double>(sizeof(Row)) * squares_.planes;
  flat_bytes_ = fold<double>([&](auto /*leaf*/) { return kLeafSide * row_bytes / 2; },
                             [&](int level, double nw, double ne, double sw, double se) {
                               // Within a region, squares side by side share their rows.
                               if (level > kSheetLevel) return nw + ne + sw + se;
                               const double rows =
                                   std::min(nw + ne + sw + se, (1 << level) * row_bytes);
                               return level == kSheetLevel ? rows + Region::kOverhead : rows;
                             });
}

Board Quadtree::flat(const Box& area, const Budget& budget) const {
  const bool everything = (area & rule_.grid.box()) == rule_.grid.box();
  if (everything && flat_bytes_ / 4 > static_cast<double>(budget.bytes))
    refuse_for_memory(budget.bytes);
  return flat(std::span(&area, 1), budget);
}

Board Quadtree::flat(std::span<const Box> areas, const Budget& budget) const {
  if (base_) {
    Editor editor(base_->flat(areas, budget), budget);
    for (const auto& [cell, states] : overrides_) {
      if (std::ranges::any_of(areas, [&](const Box& area) { return area.contains(cell); }))
        editor.set(cell.x, cell.y, states.is);
    }
    return std::move(editor).finish().board;
  }
  Flattening flattening(*this, areas, budget);
  while (!flattening.resume()) {
  }
  return std::move(flattening).finish();
}

}  // namespace lifed
