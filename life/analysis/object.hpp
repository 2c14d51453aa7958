#pragma once

#include <optional>
#include <string>
#include <vector>

#include "life/board/world.hpp"

// Patterns that repeat, in place or moving. Every period here is proved by comparing cells.

namespace lifed {

struct LiveCell {
  Point at;
  int state;

  friend auto operator<=>(const LiveCell&, const LiveCell&) = default;
};

/// Cells in reading order.
using Shape = std::vector<LiveCell>;

Shape shape_of(const Board& board);
Board board_of(const Shape& shape, const Rule& rule);
Box box_of(const Shape& shape);
Shape moved(Shape shape, Point by);
/// Moved so that its first cell is at (0, 0).
Shape at_origin(const Shape& shape);

/// Steps on this thread. Throws what the budget does.
Board later(const Board& board, const Count& generations, const Budget& budget);

struct Motion {
  uint64_t period = 1;
  Point move;

  bool moves() const { return move != Point{}; }
};

/// The first time within `limit` generations that a board, which is not empty, has its own shape
/// again.
std::optional<Motion> find_motion(const Board& board, uint64_t limit, const Budget& budget);

/// Catagolue's name for it: `xs4_33`, `xp2_7`, `xq4_153`. A large one has only its kind, as in
/// `ov_p30`.
std::string apgcode(const Board& board, const Motion& motion, const Budget& budget);

}  // namespace lifed
