#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "life/families/life_like/transitions.hpp"
#include "life/rules/grid.hpp"

namespace lifed {

/// A rule and, as in Golly, the grid that it runs on.
///
/// With more than two states it is a Generations rule. Only state 1 is alive to its neighbours. A
/// live cell that does not survive goes through states 2, 3, ... and then 0, and until then blocks
/// births.
struct Rule {
  static constexpr uint16_t kConwayBirth = 1U << 3;
  static constexpr uint16_t kConwaySurvival = 1U << 2 | 1U << 3;
  static constexpr int kMostStates = 256;

  uint16_t birth = kConwayBirth;        ///< Bit n: a dead cell with n neighbours is born.
  uint16_t survival = kConwaySurvival;  ///< Bit n: a live cell with n neighbours lives on.
  Grid grid;
  int states = 2;
  /// Stands in for `birth` and `survival` if the count of all eight neighbours is not enough.
  std::shared_ptr<const Transitions> transitions{};

  /// The same on the unbounded plane.
  Rule unbounded() const { return {birth, survival, {}, states, transitions}; }

  /// Two states, decided by the count of eight neighbours.
  bool is_life_like() const { return states == 2 && !transitions; }
  bool is_conway() const {
    return is_life_like() && birth == kConwayBirth && survival == kConwaySurvival;
  }

  /// Cells are stored as bit planes. Plane 0 has those whose state is not 0, and the others hold
  /// the bits of their *age*: the state less one.
  int planes() const { return 1 + std::bit_width(static_cast<unsigned>(states - 2)); }

  /// The cells of a `Block` that count as neighbours.
  Block neighbours() const { return transitions ? transitions->neighbours : kMoore; }
  /// The next state of a cell, given the cells in state 1 around it.
  int next(int state, Block around) const;

  friend bool operator==(const Rule& a, const Rule& b);
};

inline constexpr int kMostPlanes = 9;

/// A state's bit in a plane.
constexpr unsigned plane_bit(int state, int plane) {
  if (state == 0) return 0;
  return plane == 0 ? 1 : (state - 1) >> (plane - 1) & 1;
}

/// The reverse, given whether a cell's bit is set in each plane.
template <class IsSet>
constexpr int state_from(int planes, IsSet is_set) {
  int state = is_set(0) ? 1 : 0;
  for (int plane = 1; plane < planes; ++plane) state += is_set(plane) ? 1 << (plane - 1) : 0;
  return state;
}

/// Reads any spelling of a rule that lifed runs, with or without a grid. Throws a `rule` refusal
/// for anything else, which names the family if it is a known one.
Rule parse_rule(std::string_view text);

/// The same for a rule in a file, which may be LifeHistory, LifeSuper or the like.
struct MarkedRule {
  Rule rule;
  bool marked = false;  ///< Odd states are alive, even ones dead, and the rest is annotation.
};
MarkedRule parse_marked_rule(std::string_view text);

/// The canonical spelling.
std::string to_string(const Rule& rule);

}  // namespace lifed
