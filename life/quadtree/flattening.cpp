#include "life/quadtree/flattening.hpp"

namespace lifed {
namespace {

/// A centred square of this level contains every 64-bit address.
constexpr int kAddressLevel = 65;
constexpr int kSheetsInASlice = 4;

}  // namespace

Flattening::Flattening(const Quadtree& tree, std::span<const Box> areas, const Budget& budget)
    : tree_(tree.squares()), editor_(Board(tree.rule(), tree.generation()), budget) {
  Quadtree::Node middle = tree_.node(tree_.level(), tree_.root());
  int level = tree_.level();
  for (; level > kAddressLevel; --level) {
    for (int i = 0; i < 4; ++i) middle[i] = tree_.node(level - 1, middle[i])[3 - i];
  }
  for (const Box& area : areas) {
    for (const Grid::Piece& piece : tree.rule().grid.cover(area))
      add_quarters(level - 1, middle, 0, 1, piece.box);
  }
}

bool Flattening::resume() {
  for (int sheets = 0; sheets < kSheetsInASlice && !pending_.empty();) {
    const Square square = pending_.back();
    pending_.pop_back();
    if (square.level > kSheetLevel) {
      const Wide half = Wide{1} << (square.level - 1);
      add_quarters(square.level - 1, tree_.node(square.level, square.id), square.left + half,
                   square.top + half, square.part);
    } else {
      sow(square);
      ++sheets;
    }
  }
  return pending_.empty();
}

void Flattening::add_quarters(int level, const Quadtree::Node& quarters, Wide x, Wide y,
                              const Box& area) {
  const Wide side = Wide{1} << level;
  for (int i = 3; i >= 0; --i) {
    const Wide left = x + (i % 2 - 1) * side;
    const Wide top = y + (i / 2 - 1) * side;
    const Box part = Box::at(left, top, side, side) & area;
    if (quarters[i] != 0 && !part.empty())
      pending_.push_back({level, quarters[i], left, top, part});
  }
}

void Flattening::sow(const Square& sheet) {
  const Wide left = sheet.left;
  const Wide top = sheet.top;
  const Box& part = sheet.part;
  RowSet used;
  draw(sheet.level, sheet.id, 0, 0, used);
  const PlainRow wanted =
      Row::columns(static_cast<int>(part.x.first - left), static_cast<int>(part.x.last - left) + 1)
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

void Flattening::draw(int level, Quadtree::Id id, int left, int top, RowSet& used) {
  if (id == 0) return;
  if (level > Quadtree::kLeafLevel) {
    const int half = 1 << (level - 1);
    for (int i = 0; i < 4; ++i)
      draw(level - 1, tree_.node(level, id)[i], left + i % 2 * half, top + i / 2 * half, used);
    return;
  }
  const auto planes = tree_.leaf(id);
  for (int y = 0; y < Quadtree::kLeafSide; ++y) {
    if (planes[0][y] == 0) continue;
    used.insert(top + y);
    for (int plane = 0; plane < tree_.planes; ++plane) {
      sheet_[(top + y) * tree_.planes + plane][left / 64] |= uint64_t{planes[plane][y]}
                                                             << (left % 64);
    }
  }
}

}  // namespace lifed
