#include <fmt/format.h>

#include "life/base/simd.hpp"
#include "life/board/edits.hpp"
#include "life/engines/cells_engine.hpp"
#include "life/engines/tiles_engine.hpp"
#include "life/views/digest.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/refuses.hpp"

namespace lifed::test {
namespace {

/// The first address of the region to the right of the origin's.
constexpr int64_t kBorder = kRegionSide / 2;

class OnEveryTarget : public testing::TestWithParam<Simd> {
 protected:
  void SetUp() override { current_simd() = GetParam(); }
  void TearDown() override { current_simd() = supported_simd().front(); }
};

/// Ticks by random amounts, with an edit now and then, and compares each time.
void follow_reference(Dice& dice, const Rule& rule, Cells cells, const EnginePtr& engine,
                      int longest_tick) {
  SCOPED_TRACE(to_string(rule));
  Board board = make_board(rule, cells);
  for (int i = 0; i < 5 && cells.size() < 20'000; ++i) {
    const int generations = static_cast<int>(dice.between(1, dice.one_in(3) ? 3 : longest_tick));
    board = advance(board, generations, engine);
    cells = reference_step(cells, rule, generations);
    ASSERT_EQ(cells_of(board), cells) << "at generation " << board.generation();
    ASSERT_EQ(board.population(), cells.size());
    if (cells.empty() || dice.one_in(2)) continue;
    const Point near = *std::next(cells.begin(), dice.between(0, std::ssize(cells) - 1));
    Editor editor(board, {});
    for (const Point cell : dice.soup(rule.grid, Box::at(near.x - 2, near.y - 2, 5, 5), 30)) {
      editor.set(cell.x, cell.y, cells.contains(cell) ? 0 : 1);
      if (cells.erase(cell) == 0) cells.insert(cell);
    }
    board = std::move(editor).finish().board;
  }
}

Grid random_grid(Dice& dice, std::initializer_list<int64_t> sides) {
  const bool wraps = dice.one_in(2);
  return {Axis(dice.pick(sides), wraps), Axis(dice.pick(sides), wraps)};
}

TEST_P(OnEveryTarget, SoupsAcrossRegionBordersMatchTheReference) {
  for (int seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    const auto place = [&] {
      const auto region = dice.pick<int64_t>({0, -1, 1LL << 32, -(1LL << 54)});
      return region * kRegionSide + kBorder + dice.between(-60, 20);
    };
    const Box area = Box::at(place(), place(), dice.between(1, 50), dice.between(1, 50));
    follow_reference(dice, dice.rule({}), dice.soup({}, area, 40), make_tiles_engine(1 + seed % 4),
                     70);
  }
}

TEST_P(OnEveryTarget, SmallGridsMatchTheReference) {
  for (int seed = 0; seed < 150; ++seed) {
    Dice dice(seed);
    const Grid grid = random_grid(dice, {1, 2, 3, 4, 5, 7, 8, 15, 31, 32, 33, 63});
    follow_reference(dice, dice.rule(grid), dice.soup(grid, grid.box(), 40), make_tiles_engine(2),
                     70);
  }
}

TEST_P(OnEveryTarget, RaggedGridsAndTubesMatchTheReferenceAtTheirEdges) {
  for (int seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const Grid grid = random_grid(dice, {0, 0, 3, 447, 448, 449, 513, 897, 2'000'000'000});
    const auto edge = [](const Axis& axis) { return axis.bounded() ? axis.span().last - 25 : 0; };
    const Cells cells = dice.soup(grid, Box::at(edge(grid.x), edge(grid.y), 40, 40), 40);
    follow_reference(dice, dice.rule(grid), cells, make_tiles_engine(2), 70);
  }
}

TEST_P(OnEveryTarget, ADenseTorusSharedAmongPatchesMatchesTheReference) {
  const Rule rule = parse_rule("B3/S23:T513,460");
  const Cells cells = Dice(1).soup(rule.grid, rule.grid.box(), 40);
  const Board board = make_board(rule, cells);
  ASSERT_GT(make_tiles_engine(4)->plan(board, 35)->patches().size(), 1);
  EXPECT_EQ(cells_of(advance(board, 35, make_tiles_engine(4))), reference_step(cells, rule, 35));
}

// Dense windows are folded and stepped in place.
TEST_P(OnEveryTarget, DenseWindowsOfAnyHeightMatchTheCellsEngine) {
  for (int seed = 0; seed < 10; ++seed) {
    Dice dice(seed);
    const Rule rule =
        parse_rule(fmt::format("{}:T{},{}", dice.pick({"B3/S23", "B34/S034", "345/2/4", "34/34/7"}),
                               dice.between(32, 40), dice.pick({70, 71, 73, 448, 453})));
    const Board board = make_board(rule, dice.soup(rule.grid, rule.grid.box(), 40));
    const auto generations = dice.between(7, 34);
    EXPECT_EQ(digest(advance(board, generations), {}),
              digest(advance(board, generations, make_cells_engine()), {}))
        << to_string(rule) << " to " << generations;
  }
}

TEST_P(OnEveryTarget, ShipsAndAshMatchTheReferenceForLong) {
  for (int seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    const Cells cells = dice.soup({}, Box::at(kBorder - 30, kBorder - 30, 16, 16), 45);
    follow_reference(dice, {}, cells, make_tiles_engine(2), 900);
  }
}

INSTANTIATE_TEST_SUITE_P(Tiles, OnEveryTarget, testing::ValuesIn(supported_simd()),
                         [](const auto& target) { return std::string(to_string(target.param)); });

TEST(CellsEngine, MatchesTheReference) {
  for (int seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    const Grid grid = random_grid(dice, {0, 0, 1, 2, 5, 16});
    const Cells cells = dice.soup(grid, Box::at(-6, -6, 12, 12), 40);
    follow_reference(dice, dice.rule(grid), cells, make_cells_engine(), 8);
  }
}

TEST(Tiles, TheRPentominoHas116CellsAtGeneration1103) {
  EXPECT_EQ(advance(board_of("r-pentomino"), 1103).population(), 116);
}

TEST(Tiles, NeighboursAreSownInTimeForALongRoundAfterShortOnes) {
  for (int gap = 0; gap <= kRim + 2; ++gap) {
    const int64_t corner = kBorder - 1 - gap;
    const Rule seeds = parse_rule("B1/S");
    const Board board = advance(advance(make_board(seeds, {{corner, corner}}), 1), kRim);
    ASSERT_EQ(cells_of(board), reference_step({{corner, corner}}, seeds, 1 + kRim)) << gap;
  }
}

TEST(Tiles, ASleepingBlinkerKeepsBothPhases) {
  const Cells across{{kBorder - 1, 0}, {kBorder, 0}, {kBorder + 1, 0}};
  const Board asleep = advance(make_board({}, across), 160);
  ASSERT_TRUE(asleep.restless().empty());
  EXPECT_EQ(cells_of(advance(asleep, 1)), reference_step(across, {}, 1));
  EXPECT_EQ(cells_of(advance(asleep, Count(1) << 100)), across);
}

TEST(Tiles, ASleepingBeaconKeepsBothPopulations) {
  const Board asleep = advance(board_of("2o$2o$2b2o$2b2o!"), 160);
  EXPECT_EQ(asleep.population(), 8);
  EXPECT_EQ(advance(asleep, 1).population(), 6);
}

TEST(Tiles, APeriodThatDividesTheRoundIsNotSleep) {
  const Board figure_eight = board_of("3o$3o$3o$3b3o$3b3o$3b3o!");
  EXPECT_EQ(cells_of(advance(advance(figure_eight, 320), 3)),
            reference_step(cells_of(figure_eight), {}, 3));
}

TEST(Tiles, AnEditWakesASleepingNeighbour) {
  Cells cells{{kBorder - 2, 0}, {kBorder - 1, 0}, {kBorder - 2, 1}, {kBorder - 1, 1}};
  Editor editor(advance(make_board({}, cells), 100), {});
  editor.set(kBorder, 0, true);
  cells.insert({kBorder, 0});
  EXPECT_EQ(cells_of(advance(std::move(editor).finish().board, 9)), reference_step(cells, {}, 9));
}

TEST(Tiles, ANewRuleWakesEverything) {
  const Board asleep = advance(board_of("block"), 100);
  const Rule rule = parse_rule("B2/S");
  EXPECT_EQ(cells_of(advance(with_rule(asleep, rule, {}), 5)),
            reference_step(cells_of(asleep), rule, 5));
}

TEST(Tiles, AGliderLeavesNoRegionsBehind) {
  EXPECT_LE(advance(board_of("glider"), 100'000).region_count(), 4);
}

TEST(Tiles, ShipsInFlightStillCollide) {
  for (int seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const Rule rule = parse_rule(seed % 2 == 0 ? "B3/S23:T900,500" : "B3/S23:T100,70");
    Board board(rule);
    for (int i = 0; i < 5; ++i) {
      const Transform turn{dice.one_in(2), dice.one_in(2), dice.one_in(2)};
      const Board ship = board_of(dice.pick({"glider", "glider", "bo2bo$o$o3bo$4o!", "block"}));
      board = paste(board, ship, {dice.between(-60, 60), dice.between(-60, 60)}, turn, {}).board;
    }
    ASSERT_EQ(cells_of(advance(board, 2004)), reference_step(cells_of(board), rule, 2004)) << seed;
  }
}

TEST(Tiles, AHeldBoardIsUntouchedByLaterRounds) {
  const Board held = advance(board_of("acorn"), 500);
  const Cells before = cells_of(held);
  EXPECT_NE(cells_of(advance(held, 500)), before);
  EXPECT_EQ(cells_of(held), before);
}

TEST(Engines, StopAtTheLastGenerationThatHasAddresses) {
  for (const EnginePtr& engine : {make_tiles_engine(2), make_cells_engine()}) {
    const Point corner{kMaxAddress - 12, kMaxAddress - 12};
    const Board start = paste(Board(), board_of("glider"), corner, {}, {}).board;
    const Board last = advance(start, 40, engine);
    EXPECT_EQ(last.population(), 5);
    EXPECT_TRUE(last.box().y.last == kMaxAddress);
    EXPECT_REFUSED(advance(last, 1, engine), "^range: ");
  }
}

}  // namespace
}  // namespace lifed::test
