#include "formats/pattern.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/refuses.hpp"

namespace lifed::test {
namespace {

/// Expects a refusal for each cut that leaves from one to `end` bytes of a valid file.
void expect_cuts_refused(std::string_view file, size_t end, bool also_at_line_ends = true) {
  ASSERT_NE(board_of(file).population(), 0);
  for (size_t length = 1; length <= end; ++length) {
    const std::string_view cut = file.substr(0, length);
    if (!also_at_line_ends && cut.ends_with('\n')) continue;
    EXPECT_REFUSED(board_of(cut), "^(pattern|rule): ") << cut;
  }
}

TEST(CutFiles, RleWithAHeaderIsRefusedWhereverItIsCut) {
  constexpr std::string_view kFile =
      "#C Boats\nx = 16, y = 3, rule = B3/S23\n2o11b2o$obo10bobo$\nbo12bo!";
  for (size_t length = kFile.find('=') + 1; length < kFile.size(); ++length)
    EXPECT_REFUSED(board_of(kFile.substr(0, length)), "^(pattern|rule): ") << length;
  expect_cuts_refused(kFile, kFile.find('x'));
  EXPECT_REFUSED(board_of("x = 3, y = 1\n3o"), "cut short.*\"!\" will make it load");
  EXPECT_EQ(board_of("x = 3, y = 1\n3o\n").population(), 3);
  EXPECT_EQ(board_of("3o").population(), 3);
}

TEST(CutFiles, AreRefusedIfNoCellHasCome) {
  constexpr std::string_view kLife105 = "#Life 1.05\n#D A block\n#N\n#P -1 -1\n**\n**\n";
  expect_cuts_refused(kLife105, kLife105.find('*'));
  constexpr std::string_view kMcell =
      "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D A tub\n#L .A$A.A$.A\n";
  expect_cuts_refused(kMcell, kMcell.find("A$"));
  constexpr std::string_view kPlaintext = "!Name: Block\n!A still life\nOO\nOO\n";
  expect_cuts_refused(kPlaintext, kPlaintext.find('O'));
}

TEST(CutFiles, ThatCouldBeEmptyPatternsAreRefusedInTheMiddleOfALine) {
  constexpr std::string_view kMacrocell =
      "[M2] (lifed)\n#R B3/S23\n#C A block\n**$**$\n4 0 0 0 1\n";
  expect_cuts_refused(kMacrocell, kMacrocell.size() - 2, false);
  constexpr std::string_view kLife106 = "#Life 1.06\n#D One cell\n-3 4\n";
  expect_cuts_refused(kLife106, kLife106.size() - 2, false);
  for (const char* format : {"rle", "mc", "cells", "life106"})
    EXPECT_EQ(board_of(write_pattern(Board(), format)).population(), 0) << format;
}

TEST(CutFiles, AreRefusedAmongTheirCellsIfMoreMustFollow) {
  for (const char* file : {"#Life 1.05\n#P 0 0\n**\n#P 5 5\n", "#Life 1.05\n**\n#",
                           "#MCell\n#L 2A$", "#MCell\n#L 2A3.", "#MCell\n#L 2A\n#L",
                           "#MCell\n#L 2A\n#", "#MCell\n#L A1", ".O..\nO.O.\n.O", "!\n2.O\n3O12"}) {
    EXPECT_REFUSED(board_of(file), "cut short") << file;
  }
}

TEST(CutFiles, AreNotMistakenForWholeOnesThatLackTheLastLineEnd) {
  for (const char* file : {"#Life 1.05\n**\n*", "#Life 1.06\n0 0\n1 0\n0 1", "#MCell\n#L 2A$A",
                           "[M2]\n**$*$\n4 0 0 0 1", "OO\nO", "O.\nO.\nO."}) {
    EXPECT_EQ(board_of(file).population(), 3) << file;
  }
}

}  // namespace
}  // namespace lifed::test
