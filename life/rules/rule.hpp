#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "life/rules/automaton.hpp"
#include "life/rules/grid.hpp"

namespace lifed {

/// The longest range that a rule may have. A window's rim must last for two generations, because
/// changes are found by comparing generations two apart.
inline constexpr int kLongestRange = kRim / 2;

/// The number of bit planes that a rule with this many states needs. See `Rule::planes`.
constexpr int planes_for(int states) {
  return 1 + std::bit_width(static_cast<unsigned>(states - 2));
}

/// An automaton and, as in Golly, the grid that it runs on. It is a value, and is cheap to copy.
class Rule {
 public:
  static constexpr int kMostStates = 256;

  /// B3/S23 on the unbounded plane.
  Rule();
  explicit Rule(AutomatonPtr automaton, const Grid& grid = {})
      : grid(grid), automaton_(std::move(automaton)), states_(automaton_->states()) {}

  const Automaton& automaton() const { return *automaton_; }
  /// The same automaton on the unbounded plane.
  Rule unbounded() const { return Rule(automaton_); }

  int states() const { return states_; }
  /// The number of bit planes in which cells are stored. Plane 0 has the cells whose state is not
  /// 0, and the other planes hold the bits of each cell's *age*, which is its state minus one.
  int planes() const { return planes_for(states_); }
  int range() const { return automaton_->range(); }
  Block neighbours() const { return automaton_->neighbours(); }
  bool is_conway() const { return states_ == 2 && automaton_->counts() == kConwayCounts; }

  /// The next state of a cell, under a rule of range 1. `state_at(dx, dy)` gives the states of the
  /// cell and of those around it.
  int next_state(const auto& state_at) const {
    std::array<uint8_t, 9> cells;
    for (int i = 0; i < 9; ++i) cells[i] = static_cast<uint8_t>(state_at(i % 3 - 1, i / 3 - 1));
    return automaton_->next_state({&cells[4], 3});
  }
  /// The next state of a cell whose neighbours in `around` are in state 1, and whose other
  /// neighbours are dead.
  int next(int state, Block around) const;

  /// Throws a `rule` refusal if the range is above 1. `what` names the feature that needs range 1.
  void require_range_one(std::string_view what) const;

  friend bool operator==(const Rule& a, const Rule& b);

  Grid grid;

 private:
  AutomatonPtr automaton_;
  int states_;
};

inline constexpr int kMostPlanes = 9;

/// Returns the bit that a cell in `state` has in `plane`.
constexpr unsigned plane_bit(int state, int plane) {
  if (state == 0) return 0;
  return plane == 0 ? 1 : (state - 1) >> (plane - 1) & 1;
}

/// The inverse of `plane_bit`: returns a cell's state, given `is_set(plane)` for each plane.
template <class IsSet>
constexpr int state_from(int planes, IsSet is_set) {
  int state = is_set(0) ? 1 : 0;
  for (int plane = 1; plane < planes; ++plane) state += is_set(plane) ? 1 << (plane - 1) : 0;
  return state;
}

// The default rule and the two parsers are defined beside the list of families that they draw on,
// in life/families/families.cpp.

/// Reads any spelling of a rule that lifed runs, with or without a grid. Throws a `rule` refusal
/// for anything else. If the text belongs to a known but unsupported family, the refusal names it.
Rule parse_rule(std::string_view text);

/// A rule from a pattern file, which may be a variant such as LifeHistory or LifeSuper that uses
/// extra states to mark cells.
struct MarkedRule {
  Rule rule;
  /// Whether the file uses such marks. Its odd states are then alive, and its even states dead.
  bool marked = false;
};
/// Like `parse_rule`, but also reports whether the rule had a `History` or `Super` suffix.
MarkedRule parse_marked_rule(std::string_view text);

/// The canonical spelling.
std::string to_string(const Rule& rule);

}  // namespace lifed
