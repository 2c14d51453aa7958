#include "life/sketch.hpp"

#include "life/quadtree.hpp"
#include "life/scan.hpp"

namespace lifed {
namespace {

void draw_board(const Board& board, Sketch& out) {
  const auto left = out.pixels.left.convert_to<Wide>();
  const auto top = out.pixels.top.convert_to<Wide>();
  const int width = out.width();
  scan(board, board.grid().box(), [&](const Strip& strip) {
    const Wide row = (((Wide{strip.y} - 1) >> out.shift) - top) * width - left;
    strip.for_each_cell([&](Point cell) {
      out.states[static_cast<size_t>(row + (Wide{cell.x} >> out.shift))] =
          out.shift == 0 ? strip.state(cell) : 1;
    });
  });
}

void draw_leaf(std::span<const Quadtree::Leaf> planes, int left, int top, Sketch& out) {
  const int width = out.width();
  for (int y = 0; y < Quadtree::kLeafSide; ++y) {
    for (unsigned bits = planes[0][y]; bits != 0; bits &= bits - 1) {
      const int x = std::countr_zero(bits);
      int state = 1;
      for (size_t i = 1; i < planes.size() && out.shift == 0; ++i)
        state += (planes[i][y] >> x & 1) << (i - 1);
      out.states[(top + (y >> out.shift)) * width + left + (x >> out.shift)] = state;
    }
  }
}

/// (x, y) is the square's top-left pixel, counted from the sketch's.
void draw_square(const Quadtree::Squares& tree, int level, Quadtree::Id id, const Count& x,
                 const Count& y, Sketch& out) {
  if (id == 0) return;
  if (level == out.shift) {
    out.states[(y * out.width() + x).convert_to<size_t>()] = 1;
    return;
  }
  if (level == Quadtree::kLeafLevel)
    return draw_leaf(tree.leaf(id), x.convert_to<int>(), y.convert_to<int>(), out);
  const Count half = Count(1) << (level - 1 - out.shift);
  for (int i = 0; i < 4; ++i)
    draw_square(tree, level - 1, tree.node(level, id)[i], x + i % 2 * half, y + i / 2 * half, out);
}

}  // namespace

Count shifted_down(const Count& number, int shift) {
  return number >= 0 ? number >> shift : -1 - ((-1 - number) >> shift);
}

Sketch sketch(const World& world, int most, const Budget& budget) {
  const Grid& grid = world.grid();
  const Bounds cells = grid.bounded() ? Bounds::of(grid.box()) : world.bounds();
  Sketch out;
  if (cells.empty()) return out;
  for (;; ++out.shift) {
    out.pixels = {shifted_down(cells.left, out.shift), shifted_down(cells.top - 1, out.shift),
                  shifted_down(cells.right, out.shift), shifted_down(cells.bottom - 1, out.shift)};
    if (std::max(out.pixels.right - out.pixels.left, out.pixels.bottom - out.pixels.top) < most)
      break;
  }
  out.states.resize(static_cast<size_t>(out.width()) * out.height());
  const QuadtreePtr tree = world.as<Quadtree>();
  if (tree) {
    const Quadtree::Squares& squares = tree->squares();
    const Count corner = -(Count(1) << (squares.level() - 1 - out.shift));
    draw_square(squares, squares.level(), squares.root(), corner - out.pixels.left,
                corner - out.pixels.top, out);
  } else {
    draw_board(world.flat(budget), out);
  }
  return out;
}

}  // namespace lifed
