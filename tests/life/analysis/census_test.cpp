#include <gtest/gtest.h>

#include <map>

#include "life/analysis/settle.hpp"
#include "tests/support/reference.hpp"

namespace lifed::test {
namespace {

/// Such as `xs4_33=2 xp2_7=1`.
std::string census_text(const Board& board) {
  std::string text;
  for (const auto& [code, count] : census(board, {}))
    text += (text.empty() ? "" : " ") + code + '=' + std::to_string(count);
  return text;
}

/// The board turned by a sixth of a circle under a hexagonal rule, and else by a quarter.
Board turned_once(const Board& board) {
  Shape shape = shape_of(board);
  const bool hexagonal = board.rule().neighbours() == kHexagonal;
  for (auto& [at, state] : shape) at = {(hexagonal ? at.x : 0) - at.y, at.x};
  return board_of(shape, board.rule());
}

Board transposed_board(const Board& board) {
  Shape shape = shape_of(board);
  for (auto& [at, state] : shape) std::swap(at.x, at.y);
  return board_of(shape, board.rule());
}

/// Checks some phases, each in every orientation.
void expect_census(Board board, std::string_view expected, int phases = 4) {
  const int turns = board.rule().neighbours() == kHexagonal ? 6 : 4;
  for (int phase = 0; phase < phases; ++phase, board = later(board, 1, {})) {
    for (int turn = 0; turn < turns; ++turn, board = turned_once(board)) {
      ASSERT_EQ(census_text(board), expected) << "phase " << phase << ", turn " << turn;
      ASSERT_EQ(census_text(transposed_board(board)), expected) << "mirrored, phase " << phase;
    }
  }
}

/// Places patterns with their top-left corners at some points.
Board arrangement(const std::vector<std::pair<std::string_view, Point>>& pieces) {
  Shape all;
  for (const auto& [pattern, corner] : pieces)
    all.append_range(moved(shape_of(board_of(pattern)), corner));
  return board_of(all, Rule());
}

TEST(Census, SplitsAnArrayOfBlocks) {
  for (const int side : {2, 3, 20}) {
    std::vector<std::pair<std::string_view, Point>> blocks;
    blocks.reserve(side * side);
    for (int i = 0; i < side * side; ++i) blocks.push_back({"block", {i % side * 3, i / side * 3}});
    expect_census(arrangement(blocks), "xs4_33=" + std::to_string(side * side), 1);
  }
}

TEST(Census, KeepsTogetherIslandsThatNeedEachOther) {
  expect_census(board_of("2o$o2bo$2b2o!"), "xs6_39c=1");
  expect_census(board_of("2o$2o2$4o$o2bo!"), "xs10_32qr=1");
  expect_census(board_of("beacon"), "xp2_318c=1");
  expect_census(board_of("toad"), "xp2_7e=1");
  expect_census(board_of("pulsar"), "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401=1", 3);
}

TEST(Census, CountsBothOfTwoCloseObjectsThatLeaveEachOtherAlone) {
  const std::map<std::string_view, std::string> codes{{"2o$o2bo$2b2o!", "xs6_39c"},
                                                      {"beacon", "xp2_318c"},
                                                      {"toad", "xp2_7e"},
                                                      {"block", "xs4_33"}};
  Dice dice(3);
  int close_pairs = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const auto& [first, first_code] = *std::next(codes.begin(), dice.between(0, 3));
    const auto& [second, second_code] = *std::next(codes.begin(), dice.between(0, 3));
    const Cells one = reference_step(cells_of(board_of(first)), {}, trial % 2);
    const Cells other =
        cells_of(arrangement({{second, {dice.between(-6, 6), dice.between(-6, 6)}}}));
    int64_t distance = kMaxAddress;
    for (int i = 0; i < 4; ++i) {
      for (const Point a : reference_step(one, {}, i % 2)) {
        for (const Point b : reference_step(other, {}, i / 2))
          distance = std::min(distance, std::max(std::abs(a.x - b.x), std::abs(a.y - b.y)));
      }
    }
    const auto both_after = [&](int generations) {
      Cells both = reference_step(one, {}, generations);
      both.merge(reference_step(other, {}, generations));
      return both;
    };
    if (distance != 2 || reference_step(both_after(0), {}, 1) != both_after(1) ||
        reference_step(both_after(1), {}, 1) != both_after(0)) {
      continue;
    }
    ++close_pairs;
    const auto [low, high] = std::minmax(first_code, second_code);
    expect_census(make_board({}, both_after(0)),
                  low == high ? low + "=2" : fmt::format("{}=1 {}=1", low, high), 2);
  }
  EXPECT_GT(close_pairs, 20);
}

TEST(Census, CountsShipsThatFollowEachOther) {
  expect_census(arrangement({{"glider", {0, 0}}, {"glider", {4, 4}}, {"glider", {8, 8}}}),
                "xq4_153=3");
  expect_census(arrangement({{"lwss", {0, 0}}, {"lwss", {7, 0}}}), "xq4_6frc=2");
}

TEST(Census, GivesAPartItsOwnPeriod) {
  expect_census(arrangement({{"pentadecathlon", {0, 0}}, {"beacon", {30, 0}}, {"block", {27, 0}}}),
                "xp15_4r4z4r4=1 xp2_318c=1 xs4_33=1", 2);
}

TEST(Census, OfATorusIsTheSameWhileAGliderPassesABlock) {
  const Rule torus = parse_rule("B3/S23:T24,24");
  Board board = board_of(shape_of(arrangement({{"glider", {0, 0}}, {"block", {7, 0}}})), torus);
  for (int phase = 0; phase < 96; phase += 3, board = later(board, 3, {}))
    ASSERT_EQ(census_text(board), "xq4_153=1 xs4_33=1") << phase;
}

TEST(Census, CountsBlocksThatGoAllTheWayAroundATorus) {
  for (int shift = 0; shift < 3; ++shift) {
    Shape blocks;
    for (int i = 0; i < 16; ++i)
      blocks.append_range(
          moved(shape_of(board_of("block")), {i % 4 * 3 + shift, i / 4 * 3 + shift}));
    EXPECT_EQ(census_text(board_of(blocks, parse_rule("B3/S23:T12,12"))), "xs4_33=16") << shift;
  }
}

TEST(Census, FollowsTheRulesOwnNeighbourhood) {
  expect_census(board_of("x = 2, y = 2, rule = B/S0V\no$bo!"), "xs1_1=2", 1);
  expect_census(board_of("x = 2, y = 2, rule = B/S01H\nbo$o!"), "xs1_1=2", 1);
  expect_census(board_of("x = 2, y = 2, rule = B/S01H\no$bo!"), "xs2_3=1", 1);
}

TEST(Census, OfAshIsTheSameInEveryPhaseAndOrientationUnderAnyRule) {
  for (const char* spelling :
       {"B3/S23", "B36/S23", "B36/S125", "B3/S2-i34q", "B2-a/S12", "B2/S34H", "B3/S013V", "B3/S0",
        "B3/S0248", "B3/S12", "B3/S13", "B4/S0123", "23/3/4"}) {
    SCOPED_TRACE(spelling);
    const Rule rule = parse_rule(spelling);
    Dice dice(5);
    int censuses = 0;
    for (int trial = 0; trial < 4; ++trial) {
      const Board soup = make_board(rule, dice.soup({}, Box::at(0, 0, 14, 14), 40));
      const auto lifespan = time_to_settle(soup, 3000, {});
      if (!lifespan) continue;
      const Board ash = later(soup, *lifespan, {});
      expect_census(ash, census_text(ash), 3);
      censuses += ash.population() != 0 ? 1 : 0;
    }
    EXPECT_GT(censuses, 0);
  }
}

}  // namespace
}  // namespace lifed::test
