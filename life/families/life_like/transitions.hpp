#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

#include "life/rules/neighbourhood.hpp"

namespace lifed {

/// For each `Block`, whether its centre lives.
using Table = std::bitset<512>;

/// Facts about a `Block`, each true or false. All but the single neighbours stay the same when it
/// is turned or mirrored, and together they tell nearly all of Hensel's letters apart.
enum Feature {
  kAlive,
  // The bits of the number of neighbours, in which eight is the same as none.
  kOnes,
  kTwos,
  kFours,
  // Of the four neighbours at the sides, and the four at the corners.
  kOddSides,
  kTwoOrThreeSides,
  kOppositeSides,
  kTwoOrThreeCorners,
  kOppositeCorners,
  // A neighbour is *lone* if it differs from both that touch it, and *flat* if it equals both.
  kLoneCorner,
  kNoFlatCorner,
  kNoFlatSide,
  // The eight neighbours, in reading order.
  kNorthWest,
  kSouthEast = kNorthWest + 7,
  kFeatures
};

/// A bit for each `Feature`.
using FeatureSet = uint32_t;

/// A rule that is any table, and the same as clauses that bit-sliced code can follow.
struct Transitions {
  /// The blocks that have all of some features and none of some others.
  struct Term {
    FeatureSet with = 0;
    FeatureSet without = 0;
  };

  /// A cell lives if it has a clause's number of neighbours, in any of its shapes.
  struct Clause {
    Term count;
    std::vector<Term> shapes;
  };

  /// How the rule is written: a MAP, or else birth, survival and a letter for the neighbourhood.
  struct Spelling {
    std::string map;
    std::string birth;
    std::string survival;
    std::string suffix;
  };

  /// `neighbours` is one of the three above. `table` must not depend on cells outside `neighbours`
  /// and the centre.
  Transitions(const Table& table, Block neighbours, Spelling spelling);

  /// Whether the clauses mention a feature from `first` to `last`.
  bool uses_any(Feature first, Feature last) const {
    return (used & ((2U << last) - (1U << first))) != 0;
  }

  Table table;
  Block neighbours;
  Spelling spelling;
  std::vector<Clause> clauses;
  FeatureSet used = 0;
};

}  // namespace lifed
