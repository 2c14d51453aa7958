#include "life/views/raster.hpp"

#include <gtest/gtest.h>

#include "life/board/scan.hpp"
#include "life/quadtree/tree_builder.hpp"
#include "tests/support/reference.hpp"

namespace lifed::test {
namespace {

std::vector<uint8_t> plainly(const Board& board, int shift, const Bounds& pixels) {
  const Raster blank{shift, pixels};
  std::vector<uint8_t> states(static_cast<size_t>(blank.width()) * blank.height());
  for (const Point cell : cells_of(board)) {
    const Count x = shifted_down(cell.x, shift) - pixels.left;
    const Count y = shifted_down(Count(cell.y) - 1, shift) - pixels.top;
    if (x >= 0 && x < blank.width() && y >= 0 && y < blank.height())
      states[(y * blank.width() + x).convert_to<size_t>()] = shift == 0 ? board.state(cell) : 1;
  }
  return states;
}

TEST(Raster, AnyWindowAtAnyScaleShowsJustItsCells) {
  Dice dice(1);
  for (const char* name : {"B3/S23", "345/2/7", "B3/S23:T1001,903"}) {
    const Rule rule = parse_rule(name);
    Cells cells;
    for (int i = 0; i < 30; ++i)
      cells.merge(dice.soup(rule.grid,
                            Box::at(dice.between(-500, 470), dice.between(-450, 420), 30, 30), 40));
    const Board board = advance(make_board(rule, cells), 7);
    const World tree = world_of(as_tree(board, {}));
    for (const int shift : {0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 9, 10, 30, 70, 200}) {
      const Point middle = *std::next(cells.begin(), dice.between(0, std::ssize(cells) - 1));
      Bounds pixels = pixels_over({middle.x, middle.y, middle.x, middle.y}, shift);
      pixels = {pixels.left - dice.between(0, 200), pixels.top - dice.between(0, 200),
                pixels.right + dice.between(0, 200), pixels.bottom + dice.between(0, 200)};
      const auto expected = plainly(board, shift, pixels);
      ASSERT_TRUE(rasterize(board, shift, pixels, {}).states() == expected) << name << shift;
      ASSERT_TRUE(rasterize(tree, shift, pixels, {}).states() == expected) << name << shift;
    }
  }
}

}  // namespace
}  // namespace lifed::test
