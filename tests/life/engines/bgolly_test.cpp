#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/pattern.hpp"
#include "life/base/refusal.hpp"
#include "life/base/simd.hpp"
#include "life/board/edits.hpp"
#include "life/engines/cells_engine.hpp"
#include "life/engines/tiles_engine.hpp"
#include "tests/support/shell.hpp"

namespace lifed::test {
namespace {

namespace fs = std::filesystem;

/// An RLE file's runs, which are the same text for the same cells wherever they are.
std::string runs_of(const std::string& rle) {
  std::string runs = rle.substr(rle.find('\n', ('\n' + rle).find("\nx = ")));
  std::erase(runs, '\n');
  return runs;
}

/// What bgolly makes of a file by a generation, as RLE.
std::string bgolly(const fs::path& file, const Count& generation, const std::string& algorithm) {
  const Sandbox sandbox;
  const auto result =
      sandbox.run(fmt::format("bgolly -q -q -a {} -s /usr/share/golly/Rules/ -m {} -o out.rle '{}'",
                              algorithm, generation.str(), file.string()));
  if (result.status != 0) throw std::runtime_error("bgolly failed: " + result.out + result.err);
  return sandbox.read("out.rle");
}

std::string algorithm_for(const Pattern& pattern) {
  if (pattern.marks_dropped) return "RuleLoader";
  if (pattern.world.rule().states() > 2) return "Generations";
  return pattern.format == "macrocell" ? "HashLife" : "QuickLife";
}

void expect_same_cells(const fs::path& file, const Pattern& pattern, int generations,
                       const EnginePtr& engine = make_tiles_engine(2)) {
  const Board board = advance(pattern.world.flat(), generations, engine);
  std::string theirs = bgolly(file, board.generation(), algorithm_for(pattern));
  if (pattern.marks_dropped) theirs = write_pattern(read_pattern(theirs).world, "rle");
  EXPECT_TRUE(runs_of(write_pattern(board, "rle")) == runs_of(theirs))
      << file << " under " << to_string(board.rule()) << " after " << generations;
}

void expect_same_box(const fs::path& file, const Pattern& pattern) {
  const Bounds box = pattern.world.bounds();
  if (pattern.marks_dropped || box.empty()) return;
  EXPECT_THAT(Sandbox()
                  .run(fmt::format("echo edges | bgolly -a {} --exec - '{}' | tr -d ,",
                                   algorithm_for(pattern), file.string()))
                  .out,
              testing::HasSubstr(fmt::format("box {} {} .. {} {}\n", box.left.str(), box.top.str(),
                                             box.right.str(), box.bottom.str())))
      << file;
}

TEST(Bgolly, AgreesOnLongRuns) {
  for (const auto& [name, generations] :
       {std::pair{"Life/Methuselahs/lidka-predecessor.rle", 30'000},
        {"Life/Puffers/line-puffer-unstable.rle", 1001}}) {
    expect_same_cells(kGollyPatterns / name, read_pattern(read_file(kGollyPatterns / name)),
                      generations);
  }
}

TEST(Bgolly, AgreesOnEveryPatternOfGollysThatLoads) {
  int loaded = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(kGollyPatterns)) {
    if (fs::is_directory(file) || file.extension() == ".zip" || file.extension() == ".lua")
      continue;
    try {
      const Pattern pattern = read_pattern(read_file(file));
      ++loaded;
      expect_same_box(file, pattern);
      if (pattern.world.population() > 3'000'000) continue;
      for (const int generations : {0, 100}) expect_same_cells(file, pattern, generations);
    } catch (const Refusal& refusal) {
      EXPECT_THAT(refusal.what(),
                  testing::ContainsRegex(
                      "(rule tables|Larger than Life|Wolfram|B0|Rules table).* not supported"))
          << file;
    }
  }
  EXPECT_GE(loaded, 215);
}

std::string random_counts(Dice& dice, int least, int most, bool letters) {
  constexpr std::array kLetters{"", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"};
  std::string text;
  for (int count = least; count <= most; ++count) {
    if (!dice.one_in(count == 2 || count == 3 ? 1 : 2)) continue;
    text += std::to_string(count);
    std::string some;
    for (const char letter : std::string_view(kLetters[std::min(count, 8 - count)])) {
      if (letters && dice.one_in(3)) some += letter;
    }
    text += (!some.empty() && dice.one_in(2) ? "-" : "") + some;
  }
  return text;
}

std::string random_rule(Dice& dice, int family, bool generations) {
  const std::string states =
      generations ? "/" + std::to_string(dice.pick({3, 4, 5, 6, 26, 256})) : "";
  if (family >= 4) {
    std::string map = "MAPA";
    while (std::ssize(map) < (family == 4 ? 88 : 8)) map += "ABEIQgkoCiS/+3A"[dice.between(0, 14)];
    return map + "w" + states;
  }
  const int most = std::array{8, 8, 6, 4}[family];
  const std::string birth = random_counts(dice, dice.one_in(4) ? 1 : 2, most, family == 1);
  const std::string survival = random_counts(dice, 0, most, family == 1);
  return fmt::format("B{}/S{}{}{}", birth, survival, states, std::array{"", "", "H", "V"}[family]);
}

std::string random_grid(Dice& dice, int shape) {
  const auto side = [&] { return dice.one_in(8) ? dice.between(449, 460) : dice.between(1, 40); };
  const std::array shapes{"",           ":T{0},{1}",     ":P{0},{1}",     ":T0,{1}",
                          ":P{0},0",    ":T{0}+{2},{1}", ":T{0},{1}-{2}", ":K{0}*,{1}",
                          ":K{0},{1}*", ":K{0}*+1,{1}",  ":K{0},{1}*+1",  ":C{0},{1}",
                          ":S{0}"};
  const int64_t width = side();
  const int64_t height = side();
  return fmt::format(fmt::runtime(shapes[shape]), width, height, dice.between(1, 9));
}

/// A soup in all the rule's states, across the grid's corner.
Board random_board(Dice& dice, const Rule& rule) {
  Editor editor(Board(rule), {});
  const Box all = rule.grid.box();
  const auto start = [](const Axis& axis) { return axis.bounded() ? axis.span().first : 200; };
  for (const Point cell :
       dice.soup(rule.grid, Box::at(start(rule.grid.x), start(rule.grid.y), 40, 40) & all, 45)) {
    editor.set(cell.x, cell.y,
               dice.one_in(4) ? static_cast<int>(dice.between(1, rule.states() - 1)) : 1);
  }
  return std::move(editor).finish().board;
}

TEST(Bgolly, AgreesOnRandomRulesOfEachFamilyOnEachGrid) {
  const Sandbox sandbox;
  const std::vector<Simd> targets = supported_simd();
  for (int seed = 0; seed < 6 * 2 * 13 * 2; ++seed) {
    Dice dice(seed);
    const std::string counts = random_rule(dice, seed % 6, seed / 6 % 2 == 1);
    const std::string spelling = counts + random_grid(dice, seed / 12 % 13);
    const Board board = random_board(dice, parse_rule(spelling));
    // bgolly gets the rule as it was made up, and not as lifed spells it.
    std::string file = write_pattern(board, "rle");
    const std::string canonical = to_string(board.rule());
    sandbox.write("in.rle", file.replace(file.find(canonical), canonical.size(), spelling));
    ASSERT_EQ(to_string(parse_rule(canonical)), canonical);
    current_simd() = targets[dice.between(0, std::ssize(targets) - 1)];
    const Pattern pattern{board};
    expect_same_cells(sandbox.path() / "in.rle", pattern, static_cast<int>(dice.between(1, 100)));
    expect_same_cells(sandbox.path() / "in.rle", pattern, 3, make_cells_engine());
  }
  current_simd() = targets.front();
}

TEST(Bgolly, ReadsWhatLifedWrites) {
  const Sandbox sandbox;
  Dice dice(1);
  for (const char* rule : {"B3/S23", "B2-a/S12", "345/2/4", "23/3/200", "B3/S23:T50,60"}) {
    const Board board = advance(random_board(dice, parse_rule(rule)), 7);
    for (const std::string format : {"rle", "macrocell"}) {
      sandbox.write("in", write_pattern(board, format,
                                        {"name", "author", {"x = 1", std::string(30'000, 'o')}}));
      expect_same_cells(sandbox.path() / "in", {board, format}, 5);
      expect_same_box(sandbox.path() / "in", {board, format});
    }
  }
}

}  // namespace
}  // namespace lifed::test
