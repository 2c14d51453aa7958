#include "life/count.hpp"
#include "life/rule.hpp"
#include "tests/support/refuses.hpp"

namespace lifed::test {
namespace {

TEST(Count, HasManySpellings) {
  for (const char* text : {"1000000", "1_000_000", "1e6", "10^6", "0.1e7", "01000000"}) {
    EXPECT_EQ(parse_count(text), Count(1'000'000)) << text;
  }
  EXPECT_EQ(parse_count("2^100"), Count(1) << 100);
}

TEST(Count, IsAWholeNumberOfZeroOrMore) {
  for (const char* text : {"", "-1", "1.5", "1e-3", "10k", "2^", "_1", "0x10", "1 "}) {
    EXPECT_EQ(parse_count(text), std::nullopt) << text;
  }
  EXPECT_REFUSED(parse_count("9^999999999999"), "^limit: ");
}

TEST(Rule, HasManySpellings) {
  for (const char* text :
       {"B3/S23", "b3s23", "S23/B3", "B3/23", "23/3", "B3 / S32", "Life", "B3/S23:T0,0"}) {
    EXPECT_EQ(to_string(parse_rule(text)), "B3/S23") << text;
  }
  EXPECT_EQ(to_string(parse_rule("B2")), "B2/S");
  EXPECT_EQ(to_string(parse_rule("HighLife:t30")), "B36/S23:T30,30");
  EXPECT_EQ(to_string(parse_rule("B3/S23:P0,5")), "B3/S23:P0,5");
}

TEST(Rule, IsNeverRunAsSomethingElse) {
  EXPECT_REFUSED(parse_rule("B03/S23"), "^rule: .*B0");
  for (const char* text :
       {"", "B39/S23", "2B3/S23", "Banks-IV", "B3/S23:T30x20", "B3/S23:T3000000000"}) {
    EXPECT_REFUSED(parse_rule(text), "^rule: ") << text;
  }
}

}  // namespace
}  // namespace lifed::test
