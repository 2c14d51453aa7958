#pragma once

#include <bitset>
#include <boost/container/static_vector.hpp>
#include <string>
#include <vector>

#include "life/base/budget.hpp"

// The search for the finest way to split an object into independent groups of parts. separation.hpp
// defines parts. Here they are only numbers.

namespace lifed {

/// A dead cell that has neighbours in several parts of an object, and that stays dead.
struct Junction {
  /// Parts do not touch, so no more than four fit around one cell.
  static constexpr size_t kMostParts = 4;

  boost::container::static_vector<size_t, kMostParts> parts;
  /// The subsets of `parts` that would bring the cell to life if the others were absent. Subset `s`
  /// has `parts[i]` if bit `i` of `s` is set.
  std::bitset<1U << kMostParts> births;
};

/// The numbers of some parts, ascending.
using Group = std::vector<size_t>;

/// Gives a group a name that does not depend on how the parts are numbered.
using GroupNamer = std::function<std::string(const Group&)>;

/// The bound on the search. Parts that plainly need each other are joined without any search,
/// however many there are. Where a birth could be prevented by joining one neighbouring group or
/// another, each choice is tried, and there are at most three. A set of interdependent choices that
/// needs more than this many joins is left as one group, so that fewer than 3^11 of its partitions
/// are examined.
inline constexpr int kMostSearchedJoins = 10;

/// Divides parts into as many groups as possible, such that no group alone causes a birth at any
/// junction. Of several such partitions it takes the one whose sorted names come first.
std::vector<Group> finest_partition(size_t parts, const std::vector<Junction>& junctions,
                                    const GroupNamer& name, const Budget& budget);

}  // namespace lifed
