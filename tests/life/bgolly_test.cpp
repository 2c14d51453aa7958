#include <gtest/gtest.h>

#include "formats/pattern.hpp"
#include "tests/support/shell.hpp"

namespace lifed::test {
namespace {

TEST(Bgolly, AgreesOnGollysPatterns) {
  for (const auto& [name, generations] :
       {std::pair{"Life/Methuselahs/lidka-predecessor.rle", 30'000},
        {"Life/Puffers/line-puffer-unstable.rle", 1001},
        {"Life/Guns/period-52-glider-gun.rle", 777}}) {
    const auto file = kGollyPatterns / name;
    const Board board = advance(board_of(read_file(file)), generations);
    EXPECT_EQ(at_origin(cells_of(board)), bgolly(file, generations)) << name;
  }
}

TEST(Bgolly, AgreesOnRandomRulesAndGrids) {
  const Sandbox sandbox;
  for (int seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const bool wraps = dice.one_in(2);
    const auto axis = [&] { return Axis(dice.one_in(3) ? 0 : dice.between(1, 90), wraps); };
    const Rule rule = dice.rule({axis(), axis()});
    const Board board = make_board(rule, dice.soup(rule.grid, Box::at(-20, -20, 40, 40), 40));
    sandbox.write("in.rle", write_pattern(board, "rle"));
    const int generations = static_cast<int>(dice.between(1, 100));
    EXPECT_EQ(at_origin(cells_of(advance(board, generations))),
              bgolly(sandbox.path() / "in.rle", generations))
        << to_string(rule);
  }
}

}  // namespace
}  // namespace lifed::test
