#include "life/quadtree.hpp"

#include "life/editor.hpp"

namespace lifed {
namespace {

using Id = Quadtree::Id;
using Leaf = Quadtree::Leaf;
using Squares = Quadtree::Squares;
constexpr int kLeafLevel = Quadtree::kLeafLevel;
constexpr int kLeafSide = Quadtree::kLeafSide;

/// The squares of this level are about a region, and go to the editor a row at a time.
constexpr int kSheetLevel = 9;
/// A square of this level around the centre holds every address.
constexpr int kAddressLevel = 65;

/// The quarters that are not empty in the first or second column, or row, of some squares.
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

/// The outermost live column or row on one side. Only the squares along that side are looked into.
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

/// Sows the part of a tree that lies in an area.
class Flattener {
 public:
  Flattener(const Squares& tree, Editor& editor) : tree_(tree), editor_(editor) {}

  void sow(const Box& area) {
    area_ = area;
    Quadtree::Node middle = tree_.node(tree_.level(), tree_.root());
    int level = tree_.level() - 1;
    for (; level >= kAddressLevel; --level) {
      for (int i = 0; i < 4; ++i) middle[i] = tree_.node(level, middle[i])[3 - i];
    }
    const Wide side = Wide{1} << level;
    for (int i = 0; i < 4; ++i) sow(level, middle[i], (i % 2 - 1) * side, (i / 2 - 1) * side + 1);
  }

 private:
  void sow(int level, Id id, Wide left, Wide top) {
    const Wide side = Wide{1} << level;
    const Box part = Box::at(left, top, side, side) & area_;
    if (id == 0 || part.empty()) return;
    if (level > kSheetLevel) {
      for (int i = 0; i < 4; ++i)
        sow(level - 1, tree_.node(level, id)[i], left + i % 2 * side / 2, top + i / 2 * side / 2);
      return;
    }
    RowSet used;
    draw(level, id, 0, 0, used);
    const PlainRow wanted = Row::columns(static_cast<int>(part.x.first - left),
                                         static_cast<int>(part.x.last - left) + 1)
                                .to_plain();
    used.for_each([&](int y) {
      Strip strip{left, 0, {}};
      for (int plane = 0; plane < tree_.planes; ++plane) {
        PlainRow& bits = plane == 0 ? strip.bits : strip.ages.emplace_back();
        bits = std::exchange(sheet_[y * tree_.planes + plane], {});
        for (size_t i = 0; i < bits.size(); ++i) bits[i] &= wanted[i];
      }
      if (part.y.contains(top + y)) editor_.paint(left, top + y, strip);
    });
    editor_.poll();
  }

  void draw(int level, Id id, int left, int top, RowSet& used) {
    if (id == 0) return;
    if (level > kLeafLevel) {
      const int half = 1 << (level - 1);
      for (int i = 0; i < 4; ++i)
        draw(level - 1, tree_.node(level, id)[i], left + i % 2 * half, top + i / 2 * half, used);
      return;
    }
    const auto planes = tree_.leaf(id);
    for (int y = 0; y < kLeafSide; ++y) {
      if (planes[0][y] == 0) continue;
      used.insert(top + y);
      for (int plane = 0; plane < tree_.planes; ++plane) {
        sheet_[(top + y) * tree_.planes + plane][left / 64] |= uint64_t{planes[plane][y]}
                                                               << (left % 64);
      }
    }
  }

  const Squares& tree_;
  Box area_;
  Editor& editor_;
  std::vector<PlainRow> sheet_ = std::vector<PlainRow>(size_t{kWindowSide} * tree_.planes);
};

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
  Editor editor(Board(rule_, generation_), budget);
  Flattener flattener(squares_, editor);
  for (const Box& area : areas) {
    for (const Grid::Piece& piece : rule_.grid.cover(area)) flattener.sow(piece.box);
  }
  return std::move(editor).finish().board;
}

}  // namespace lifed
