#include <fmt/format.h>

#include "formats/pattern.hpp"
#include "life/analysis/settle.hpp"
#include "life/base/simd.hpp"
#include "life/board/edits.hpp"
#include "life/engines/engine_chooser.hpp"
#include "life/engines/hashlife_engine.hpp"
#include "life/quadtree/tree_builder.hpp"
#include "life/views/digest.hpp"
#include "tests/support/refuses.hpp"
#include "tests/support/shell.hpp"

namespace lifed::test {
namespace {

World hashed(const World& world, const Count& generations, size_t memory = kNoLimit) {
  return lifed::advance(HashLifeEngine(std::make_shared<TableMemory>(memory), 2), world,
                        generations);
}

TEST(HashLife, AgreesWithTilesInEveryFamilyOnEveryTarget) {
  Dice dice(1);
  for (const Simd target : supported_simd()) {
    current_simd() = target;
    for (const char* rule : {"B3/S23", "B36/S23", "B1/S", "B2-a/S12", "B2/S34H", "B1/S1V",
                             "MAPAAD//w", "345/2/4", "12/2ak3/200"}) {
      const Box area = Box::at(dice.between(-99, 99), dice.pick<int64_t>({-9, 1LL << 62}), 30, 30);
      const Board start = make_board(parse_rule(rule), dice.soup({}, area, 40));
      const int64_t generations = dice.between(1, 300);
      const World tree = hashed(start, generations);
      const Board board = advance(start, generations);
      ASSERT_EQ(cells_of(tree.flat()), cells_of(board)) << rule;
      EXPECT_EQ(tree.population(), board.population());
      EXPECT_TRUE(tree.bounds().addresses() == board.box() || board.population() == 0);
      EXPECT_EQ(digest(tree, {}), digest(board));
    }
  }
  current_simd() = supported_simd().front();
}

TEST(HashLife, FinishesInATableFarSmallerThanItWouldLike) {
  const Board soup = make_board({}, Dice(1).soup({}, Box::at(0, 0, 200, 200), 40));
  EXPECT_EQ(cells_of(hashed(soup, 3000, 1 << 20).flat()), cells_of(advance(soup, 3000)));
  const Board large = fill(Board(), {Box::at(0, 0, 2000, 2000), 0.5, 1, {}}, {}).board;
  EXPECT_REFUSED(hashed(large, 1, 1 << 20), "^limit: ");
}

TEST(HashLife, AGiantTakesEditsAsATree) {
  // A square of blocks, 2^40 cells a side.
  std::string file = "[M2]\n**$**$\n";
  for (int level = 4; level <= 40; ++level)
    file += fmt::format("{0} {1} {1} {1} {1}\n", level, level - 3);
  const World giant = read_pattern(file).world;
  EXPECT_EQ(giant.population(), Count(1) << 76);
  const Revised wiped =
      apply_effect(Wipe{Box::at(1, -(1LL << 50), 1LL << 50, 1LL << 51)}, giant, {});
  EXPECT_EQ(wiped.changes.front().changed, (Count(1) << 75) - (Count(1) << 38));
  EXPECT_EQ(cells_of(wiped.world.flat(Box::at(-1, 0, 9, 9))), (Cells{{0, 1}, {0, 2}}));
  EXPECT_EQ(digest(read_pattern(write_pattern(wiped.world, "mc")).world, {}),
            digest(wiped.world, {}));
  EXPECT_EQ(digest(hashed(giant, 1'000'000), {}), digest(giant, {}));
  EXPECT_REFUSED(giant.flat(Budget{1 << 30}), "^limit: ");
}

TEST(HashLife, SmallEditsOfATreeMatchThoseOfABoard) {
  for (const char* rule : {"B3/S23", "345/2/4"}) {
    Dice dice(3);
    World board =
        advance(make_board(parse_rule(rule), dice.soup({}, Box::at(0, 0, 40, 40), 40)), 2);
    World tree = world_of(as_tree(board, {}));
    for (int i = 0; i < 200; ++i) {
      const Point cell{dice.between(-9, 49), dice.between(-9, 49)};
      const Effect edit =
          Strokes{{{cell, {cell.x / 2, cell.y / 2}}, dice.pick({0, 1, Stroke::kToggle})}};
      board = apply_effect(edit, board, {}).world;
      tree = apply_effect(edit, tree, {}).world;
      ASSERT_EQ(tree.board(), nullptr);
      ASSERT_EQ(tree.population(), board.population());
      ASSERT_EQ(tree.bounds().addresses(), board.bounds().addresses());
      ASSERT_EQ(digest(tree.flat(), {}), digest(board, {}));
      if (i % 20 == 0) {
        ASSERT_EQ(digest(tree, {}), digest(board, {}));
      }
    }
  }
}

TEST(HashLife, ATreeThatSavesLittleBecomesABoardWhenEdited) {
  const Board soup = fill(Board(), {Box::at(0, 0, 1000, 1000), 0.5, 1, {}}, {}).board;
  const Box hole = Box::at(5, 5, 20, 20);
  const World edited = hashed(soup, 1).wiped(hole, {});
  EXPECT_NE(edited.board(), nullptr);
  EXPECT_EQ(digest(edited, {}), digest(World(advance(soup, 1)).wiped(hole, {}), {}));
}

TEST(EngineChooser, ALargePatternEarnsATrialOnceItIsCalm) {
  const auto earns_a_trial = [](double growth, double cells_for_a_byte) {
    EngineChooser chooser;
    double cells = 1e6;
    for (int round = 0; round < 8; ++round, cells *= growth)
      chooser.add_tiles(1e-3, 32, cells, {cells * growth, cells / cells_for_a_byte});
    return chooser.worth_a_trial(chooser.tiles_generation() * 8000, 0);
  };
  EXPECT_TRUE(earns_a_trial(1, 0.1));
  EXPECT_FALSE(earns_a_trial(0.9, 0.1));
  EXPECT_FALSE(earns_a_trial(1, 2));
}

TEST(Census, RefusesASoupWithoutRunningIt) {
  const Board soup = fill(Board(), {Box::at(0, 0, 1000, 1000), 0.5, 1, {}}, {}).board;
  int rounds = 0;
  EXPECT_REFUSED(census(soup, {.on_use = [&](size_t /*used*/) { ++rounds; }}), "^pattern: ");
  EXPECT_LT(rounds, 10);
}

/// What `bgolly` and `lifed run` say of a file's population and box at a generation.
void expect_bgollys_numbers(const std::filesystem::path& file, int power) {
  const auto result = Sandbox().run(fmt::format(R"(
    printf 'step {1}\nshow\nedges\n' | bgolly -h --exec - '{0}' | tr -d , | sed -n 's/.*: /population=/p; s/.*box \(.*\) \(.*\) \.\. \(.*\) /box=\1,\2,\3,/p' | tail -2
    lifed run '{0}' -g {1} | grep -oE '(population|box)=[^ ]*' >&2
  )",
                                                file.string(), (Count(1) << power).str()));
  EXPECT_THAT(result.out, testing::StartsWith("population="));
  EXPECT_EQ(result.err, result.out) << file;
}

TEST(HashLife, AgreesWithBgollyOnItsHashLifeFolder) {
  int compared = 0;
  for (const std::filesystem::path& file :
       std::filesystem::recursive_directory_iterator(kGollyPatterns / "HashLife")) {
    if (is_directory(file) || file.stem() == "wolfram22" ||
        !read_pattern(read_file(file)).world.rule().is_conway())
      continue;
    expect_bgollys_numbers(file, file.string().contains("extruder") ? 12 : 16);
    ++compared;
  }
  EXPECT_GE(compared, 20);
}

TEST(HashLife, AgreesWithBgollyPast64Bits) {
  expect_bgollys_numbers(kGollyPatterns / "Life/Breeders/breeder.lif", 100);
}

}  // namespace
}  // namespace lifed::test
