#include "life/analysis/partition.hpp"

#include <gmock/gmock.h>

#include "tests/support/reference.hpp"

namespace lifed::test {
namespace {

/// Whether the parts in a bit set, with no others present, cause no birth.
bool causes_no_birth(unsigned parts, const std::vector<Junction>& junctions) {
  return std::ranges::none_of(junctions, [parts](const Junction& junction) {
    unsigned subset = 0;
    for (size_t i = 0; i < junction.parts.size(); ++i)
      subset |= (parts >> junction.parts[i] & 1) << i;
    return junction.births[subset];
  });
}

TEST(Partition, HasAsManyGroupsAsTheBestOfAllPartitions) {
  constexpr size_t kParts = 8;
  Dice dice(8);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Junction> junctions(dice.between(1, 6));
    for (Junction& junction : junctions) {
      std::set<size_t> parts;
      for (const size_t size = dice.between(2, 4); parts.size() < size;)
        parts.insert(dice.between(0, kParts - 1));
      junction.parts.assign(parts.begin(), parts.end());
      for (unsigned subset = 1; subset + 1 < 1U << parts.size(); ++subset)
        junction.births[subset] = dice.one_in(4);
    }
    // For each set of parts, the most groups that it can be divided into, or a negative number.
    std::vector<int> most(1U << kParts, -100);
    most[0] = 0;
    for (unsigned group = 1; group < most.size(); ++group) {
      if (!causes_no_birth(group, junctions)) continue;
      for (unsigned set = group; set < most.size(); set = (set + 1) | group)
        most[set] = std::max(most[set], most[set ^ group] + 1);
    }
    const auto groups = finest_partition(kParts, junctions, [](const Group&) { return ""; }, {});
    ASSERT_EQ(std::ssize(groups), most.back()) << trial;
    for (const Group& group : groups) {
      unsigned parts = 0;
      for (const size_t part : group) parts |= 1U << part;
      ASSERT_TRUE(causes_no_birth(parts, junctions)) << trial;
    }
  }
}

/// A junction at which the first part causes a birth, unless either of the others is with it.
Junction needs_either(size_t part, size_t one, size_t other) {
  return {{part, one, other}, 1U << 1};
}

TEST(Partition, BreaksATieByTheGroupsNames) {
  for (const Group& preferred : {Group{0, 1}, Group{0, 2}}) {
    const auto name = [&](const Group& group) { return group == preferred ? "a" : "b"; };
    EXPECT_THAT(finest_partition(3, {needs_either(0, 1, 2)}, name, {}),
                testing::AllOf(testing::SizeIs(2), testing::Contains(preferred)));
  }
}

TEST(Partition, LeavesATangleWholeOnlyPastItsBound) {
  const auto groups_in_chain = [](size_t choices, size_t stride) {
    std::vector<Junction> junctions;
    junctions.reserve(choices);
    for (size_t i = 0; i < choices; ++i)
      junctions.push_back(needs_either(stride * i + 1, stride * i, stride * i + 2));
    const auto name = [](const Group& /*group*/) { return ""; };
    return finest_partition(stride * (choices - 1) + 3, junctions, name, {}).size();
  };
  // At a stride of 2, each choice shares a part with the next. At 3 they are independent.
  EXPECT_EQ(groups_in_chain(kMostSearchedJoins, 2), kMostSearchedJoins + 1);
  EXPECT_EQ(groups_in_chain(kMostSearchedJoins + 1, 2), 1);
  EXPECT_EQ(groups_in_chain(100, 3), 200);
}

}  // namespace
}  // namespace lifed::test
