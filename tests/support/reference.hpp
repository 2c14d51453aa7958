#pragma once

#include <ostream>
#include <random>
#include <set>

#include "life/engines/engine.hpp"
#include "life/engines/tiles_engine.hpp"

// A reference stepper to check the engines against, and helpers that make boards for tests.

namespace lifed {

void PrintTo(Point point, std::ostream* out);  // NOLINT(readability-identifier-naming)

namespace test {

using Cells = std::set<Point>;

inline constexpr size_t kNoLimit = std::numeric_limits<size_t>::max();

/// The plainest stepper: it counts neighbours in a map, and shares no code with the engines.
Cells reference_step(const Cells& cells, const Rule& rule, int generations);

Board make_board(const Rule& rule, const Cells& cells);
Board board_of(std::string_view pattern);
Cells cells_of(const Board& board);

/// Runs an engine's rounds on this thread.
Board advance(Board board, const Count& generations,
              const EnginePtr& engine = make_tiles_engine(2));

/// A seeded source of random test data, which gives the same values with every standard library.
class Dice {
 public:
  explicit Dice(uint64_t seed) : bits_(seed) {}

  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(bits_() % static_cast<uint64_t>(most - least + 1));
  }
  bool one_in(int64_t n) { return between(1, n) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }

  /// The part of a random fill of `area` that is on the grid.
  Cells soup(const Grid& grid, const Box& area, int percent);
  /// A random rule on `grid`. Half of the time it is Conway's.
  Rule rule(const Grid& grid);

 private:
  std::mt19937_64 bits_;
};

}  // namespace test
}  // namespace lifed
