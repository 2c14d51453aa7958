#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

namespace lifed {

/// A cell and its neighbours, a bit each. From the highest: NW N NE W centre E SW S SE.
using Block = unsigned;
inline constexpr Block kCentre = 0b000'010'000;
inline constexpr Block kMoore = 0b111'101'111;
inline constexpr Block kHexagonal = 0b110'101'011;
inline constexpr Block kVonNeumann = 0b010'101'010;

constexpr Block bit_at(int dx, int dy) { return 1U << (4 - 3 * dy - dx); }

/// For each `Block`, whether its centre lives.
using Table = std::bitset<512>;

/// A rule that is any table, and the same as clauses that bit-sliced code can follow.
struct Transitions {
  /// Some of the ways to live with a given number of neighbours. Knowing the number, a shape is
  /// told by its live cells alone, or by its dead ones if they are fewer: never more than four.
  struct Clause {
    unsigned count;
    bool if_dead;
    bool if_alive;
    bool except;  ///< It lives with any shape but these.
    bool by_dead_cells;
    int shape_size;
    std::vector<std::array<uint8_t, 4>> shapes;  ///< Numbers of bits in a `Block`.
    bool other_state_lives =
        false;  ///< A cell in the state that it is not for lives with any shape.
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

  Table table;
  Block neighbours;
  Spelling spelling;
  std::vector<Clause> clauses;
};

}  // namespace lifed
