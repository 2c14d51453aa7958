#include "life/board/edits.hpp"

#include "life/views/digest.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/refuses.hpp"

namespace lifed::test {
namespace {

Soup soup_of(const Box& area, uint64_t seed, double density = 0.5) {
  return {area, density, seed, {}};
}

TEST(Editor, CountsOnlyCellsThatDiffer) {
  Editor editor(make_board({}, {{0, 0}, {5, 5}}), {});
  editor.set(0, 0, true);
  editor.set(9, 9, false);
  EXPECT_EQ(editor.set(1000, 1, 1), 0);
  EXPECT_EQ(editor.set(1000, 1, 0), 1);
  editor.set(5, 5, 0);
  editor.set(kMinAddress, kMaxAddress, true);
  const Edited edited = std::move(editor).finish();
  EXPECT_EQ(edited.changed, 2);
  EXPECT_EQ(cells_of(edited.board), (Cells{{0, 0}, {kMinAddress, kMaxAddress}}));
}

TEST(Editor, WrapsOnATorusAndRefusesOutsideAPlane) {
  EXPECT_EQ(cells_of(make_board(parse_rule("B3/S23:T10,7"), {{5, 4}, {-106, 0}})),
            (Cells{{-5, -3}, {4, 0}}));
  EXPECT_REFUSED(make_board(parse_rule("B3/S23:P10,7"), {{5, 0}}), "^range: cell 5 0 ");
}

TEST(Editor, WipesExactlyTheArea) {
  Dice dice(1);
  const Cells cells = dice.soup({}, Box::at(150, 150, 150, 150), 20);
  for (int i = 0; i < 20; ++i) {
    const Box area =
        Box::at(dice.between(100, 300), dice.between(100, 300), dice.between(0, 99), 70);
    Cells kept = cells;
    std::erase_if(kept, [&](Point p) { return area.x.contains(p.x) && area.y.contains(p.y); });
    Editor editor(make_board({}, cells), {});
    editor.wipe(area);
    const Edited edited = std::move(editor).finish();
    ASSERT_EQ(cells_of(edited.board), kept);
    ASSERT_EQ(edited.changed, cells.size() - kept.size());
  }
}

TEST(Soup, DependsOnTheSeedAndNotOnThePlace) {
  const Board here = fill(Board(), soup_of(Box::at(0, 0, 500, 30), 7), {}).board;
  const Board there = fill(Board(), soup_of(Box::at(-1003, 77, 500, 30), 7), {}).board;
  EXPECT_EQ(cells_of(paste(Board(), there, {0, 0}, {}, {}).board), cells_of(here));
  EXPECT_NE(cells_of(fill(Board(), soup_of(Box::at(0, 0, 500, 30), 8), {}).board), cells_of(here));
}

TEST(Soup, HasItsDensity) {
  for (const double density : {0.0, 0.01, 0.37, 1.0}) {
    const Board board = fill(Board(), soup_of(Box::at(0, 0, 1000, 1000), 1, density), {}).board;
    EXPECT_NEAR(static_cast<double>(board.population()) / 1e6, density, 0.002);
  }
}

TEST(Soup, OfMultiplesCountsRowByRow) {
  const Soup soup{.area = Box::at(10, 20, 4, 3), .multiples = {3, 7}};
  EXPECT_EQ(cells_of(fill(make_board({}, {{11, 20}}), soup, {}).board),
            (Cells{{10, 20}, {13, 20}, {12, 21}, {13, 21}, {11, 22}}));
}

TEST(Soup, IsRefusedBeforeItOutgrowsMemory) {
  EXPECT_REFUSED(fill(Board(), soup_of(Box::at(0, 0, 1e9, 1e9), 1), {1 << 30}), "^limit: ");
}

TEST(Paste, TurnsAndMirrors) {
  const auto pasted = [](std::string_view name) {
    return cells_of(paste(Board(), board_of("3o$o!"), {10, 0}, parse_transform(name), {}).board);
  };
  EXPECT_EQ(pasted("rot90"), (Cells{{10, 0}, {11, 0}, {11, 1}, {11, 2}}));
  EXPECT_EQ(pasted("rot180"), (Cells{{12, 0}, {10, 1}, {11, 1}, {12, 1}}));
  EXPECT_EQ(pasted("rot270"), (Cells{{10, 0}, {10, 1}, {10, 2}, {11, 2}}));
  EXPECT_EQ(pasted("flip_x"), (Cells{{10, 0}, {11, 0}, {12, 0}, {12, 1}}));
  EXPECT_EQ(pasted("flip_y"), (Cells{{10, 0}, {10, 1}, {11, 1}, {12, 1}}));
  EXPECT_EQ(pasted("swap_xy"), (Cells{{10, 0}, {11, 0}, {10, 1}, {10, 2}}));
  EXPECT_REFUSED(pasted("sideways"), "^syntax: .*rot90");
}

TEST(WithRule, RefusesAGridThatWouldLoseCells) {
  EXPECT_REFUSED(with_rule(make_board({}, {{5, 0}}), parse_rule("B3/S23:T10,10"), {}), "^range: ");
}

TEST(Digest, DependsOnTheCellsAndNotOnHowTheyAreCut) {
  const Cells cells = Dice(1).soup({}, Box::at(-250, -250, 500, 40), 30);
  const uint64_t plane = digest(make_board({}, cells));
  EXPECT_EQ(digest(make_board(parse_rule("B3/S23:T513,700"), cells)), plane);
  EXPECT_NE(digest(paste(Board(), make_board({}, cells), {-249, -250}, {}, {}).board), plane);
  EXPECT_NE(digest(make_board({}, {{1, 2}})), digest(make_board({}, {{2, 1}})));
}

}  // namespace
}  // namespace lifed::test
