#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "life/grid.hpp"

namespace lifed {

/// A two-state outer-totalistic rule and, as in Golly, the grid that it runs on.
struct Rule {
  static constexpr uint16_t kConwayBirth = 1U << 3;
  static constexpr uint16_t kConwaySurvival = 1U << 2 | 1U << 3;

  uint16_t birth = kConwayBirth;        ///< Bit n: a dead cell with n neighbours is born.
  uint16_t survival = kConwaySurvival;  ///< Bit n: a live cell with n neighbours lives on.
  Grid grid;

  bool is_conway() const { return birth == kConwayBirth && survival == kConwaySurvival; }
  bool next(bool alive, int neighbours) const {
    return (((alive ? survival : birth) >> neighbours) & 1) != 0;
  }

  friend bool operator==(const Rule&, const Rule&) = default;
};

/// Reads `B3/S23`, `23/3`, `HighLife`, `B36/S23:T64,64` and their other spellings. Throws a `rule`
/// refusal for anything else.
Rule parse_rule(std::string_view text);

/// The canonical spelling.
std::string to_string(const Rule& rule);

}  // namespace lifed
