#include "life/analysis/partition.hpp"

#include <algorithm>
#include <bit>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

namespace lifed {
namespace {

using Sets = boost::disjoint_sets_with_storage<>;

/// For each part of a junction, the subset of the junction's parts that share its group.
using Subsets = boost::container::static_vector<unsigned, Junction::kMostParts>;

Subsets subsets_of(const Junction& junction, const auto& group_of) {
  Subsets subsets(junction.parts.size());
  for (size_t i = 0; i < subsets.size(); ++i) {
    for (size_t j = 0; j < subsets.size(); ++j)
      subsets[i] |= group_of(junction.parts[i]) == group_of(junction.parts[j]) ? 1U << j : 0;
  }
  return subsets;
}

Subsets subsets_in(const Junction& junction, Sets& sets) {
  return subsets_of(junction, [&](size_t part) { return sets.find_set(part); });
}

bool is_within_one(const Subsets& subsets) {
  return std::popcount(subsets.front()) == std::ssize(subsets);
}

/// Unites all the parts of each junction for which `must_join` is true, and repeats until nothing
/// changes.
void join_while(Sets& sets, const std::vector<Junction>& junctions, const auto& must_join,
                const Budget& budget) {
  for (bool changed = true; std::exchange(changed, false);) {
    budget.check(junctions.size() * sizeof(Junction));
    for (const Junction& junction : junctions) {
      const Subsets subsets = subsets_in(junction, sets);
      if (is_within_one(subsets) || !must_join(junction, subsets)) continue;
      for (const size_t part : junction.parts) sets.union_set(junction.parts.front(), part);
      changed = true;
    }
  }
}

/// Whether just two groups meet at a junction, and one of them alone would cause a birth.
bool leaves_no_choice(const Junction& junction, const Subsets& groups) {
  const unsigned first = groups.front();
  const unsigned rest = ((1U << groups.size()) - 1) & ~first;
  return std::ranges::contains(groups, rest) && (junction.births[first] || junction.births[rest]);
}

/// Whether some whole groups from one tangle would together cause a birth at a junction.
bool may_cause_birth(const Junction& junction, const Subsets& groups, const Subsets& tangles) {
  for (unsigned subset = 1; subset < 1U << groups.size(); ++subset) {
    const auto fits = [&](size_t i) {
      return (subset >> i & 1) == 0 || ((groups[i] & ~subset) == 0 && (subset & ~tangles[i]) == 0);
    };
    if (junction.births[subset] && std::ranges::all_of(std::views::iota(0UZ, groups.size()), fits))
      return true;
  }
  return false;
}

/// A *tangle* is a set of groups that may have to be joined, in more than one possible way. A
/// choice in one tangle never affects another, so each is searched alone.
struct Tangle {
  std::vector<Group> groups;
  std::vector<Junction> junctions;  ///< Their `parts` are indices into `groups`.
};

std::map<size_t, Tangle> find_tangles(size_t parts, const std::vector<Junction>& junctions,
                                      const Budget& budget) {
  Sets groups(parts);
  join_while(groups, junctions, leaves_no_choice, budget);
  Sets tangled = groups;
  const auto may_need_joining = [&](const Junction& junction, const Subsets& tangles) {
    return may_cause_birth(junction, subsets_in(junction, groups), tangles);
  };
  join_while(tangled, junctions, may_need_joining, budget);

  std::map<size_t, Tangle> tangles;
  std::map<size_t, size_t> index_in_tangle;
  for (size_t part = 0; part < parts; ++part) {
    Tangle& tangle = tangles[tangled.find_set(part)];
    const auto [index, is_new] =
        index_in_tangle.emplace(groups.find_set(part), tangle.groups.size());
    if (is_new) tangle.groups.emplace_back();
    tangle.groups[index->second].push_back(part);
  }
  for (Junction junction : junctions) {
    if (!is_within_one(subsets_in(junction, tangled))) continue;
    if (is_within_one(subsets_in(junction, groups))) continue;
    Tangle& tangle = tangles[tangled.find_set(junction.parts.front())];
    for (size_t& part : junction.parts) part = index_in_tangle[groups.find_set(part)];
    tangle.junctions.push_back(std::move(junction));
  }
  return tangles;
}

/// A partition of a tangle. Each group is labelled with the lowest index that it is joined to.
using Labels = std::vector<size_t>;

/// Adds to `found` the partitions with no births that at most `joins` further joins lead to. A
/// group that causes a birth at a junction has to be joined to one of the others that meet there.
void search(const Tangle& tangle, const Labels& labels, int joins, std::set<Labels>& found,
            const Budget& budget) {
  budget.check(found.size() * labels.size() * sizeof(size_t));
  for (const Junction& junction : tangle.junctions) {
    const Subsets subsets = subsets_of(junction, [&](size_t group) { return labels[group]; });
    const auto unstable =
        std::ranges::find_if(subsets, [&](unsigned subset) { return junction.births[subset]; });
    if (unstable == subsets.end()) continue;
    if (joins == 0) return;
    const auto label_of = [&](unsigned subset) {
      return labels[junction.parts[std::countr_zero(subset)]];
    };
    for (const unsigned other : std::set(std::from_range, subsets)) {
      if (other == *unstable) continue;
      const auto [low, high] = std::minmax({label_of(*unstable), label_of(other)});
      Labels joined = labels;
      std::ranges::replace(joined, high, low);
      search(tangle, joined, joins - 1, found, budget);
    }
    return;
  }
  found.insert(labels);
}

std::vector<Group> groups_of(const Tangle& tangle, const Labels& labels) {
  std::vector<Group> groups(labels.size());
  for (size_t i = 0; i < labels.size(); ++i) groups[labels[i]].append_range(tangle.groups[i]);
  std::erase(groups, Group());
  for (Group& group : groups) std::ranges::sort(group);
  return groups;
}

std::vector<Group> split(const Tangle& tangle, const GroupNamer& name, const Budget& budget) {
  if (tangle.junctions.empty()) return tangle.groups;
  Labels apart(tangle.groups.size());
  std::ranges::iota(apart, 0);
  std::set<Labels> finest;
  for (int joins = 0; joins <= kMostSearchedJoins && finest.empty(); ++joins)
    search(tangle, apart, joins, finest, budget);
  if (finest.empty()) return groups_of(tangle, Labels(apart.size(), 0));

  const auto sorted_names = [&](const Labels& labels) {
    return groups_of(tangle, labels) | std::views::transform(name) |
           std::ranges::to<std::multiset>();
  };
  return groups_of(tangle, *std::ranges::min_element(finest, {}, sorted_names));
}

}  // namespace

std::vector<Group> finest_partition(size_t parts, const std::vector<Junction>& junctions,
                                    const GroupNamer& name, const Budget& budget) {
  std::vector<Group> groups;
  for (const Tangle& tangle : find_tangles(parts, junctions, budget) | std::views::values)
    groups.append_range(split(tangle, name, budget));
  return groups;
}

}  // namespace lifed
