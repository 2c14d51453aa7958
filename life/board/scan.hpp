#pragma once

#include <boost/container/static_vector.hpp>
#include <functional>
#include <vector>

#include "life/board/board.hpp"

// Reading a board's cells. Nothing outside life/ needs to know about regions or rows.

namespace lifed {

/// Part of one row of the plane: bit i is the cell at (x + i, y).
struct Strip {
  Wide x;
  int64_t y;
  PlainRow bits;
  boost::container::static_vector<PlainRow, kMostPlanes - 1> ages{};  ///< The other planes.

  /// Of one of its live cells.
  int state(Point cell) const {
    const auto i = static_cast<size_t>(cell.x - x);
    return state_from(1 + static_cast<int>(ages.size()), [&](int plane) {
      return plane == 0 || (ages[plane - 1][i / 64] >> (i % 64) & 1) != 0;
    });
  }

  template <class Visit>
  void for_each_cell(Visit visit) const {
    for (size_t i = 0; i < bits.size(); ++i) {
      for (uint64_t word = bits[i]; word != 0; word &= word - 1) {
        visit(Point{static_cast<int64_t>(x + 64 * i + std::countr_zero(word)), y});
      }
    }
  }
};

/// Visits the strips that hold the live cells of `area`, in reading order. The area does not wrap.
void scan(const Board& board, const Box& area, const std::function<void(const Strip&)>& visit);

/// The live cells of `area`, which wraps on a torus, in reading order. Throws a `limit` refusal if
/// there are more than `most`.
std::vector<Point> live_cells(const Board& board, const Box& area, uint64_t most);

/// What to reap and what to sow to turn one set of positions into another.
struct ReapAndSowLists {
  std::vector<Point> reap;
  std::vector<Point> sow;

  size_t size() const { return reap.size() + sow.size(); }
  bool empty() const { return size() == 0; }
};

inline bool comparable(const Rule& a, const Rule& b) {
  return a.grid == b.grid && a.states() == b.states();
}

/// The cells that differ between two boards whose rules are `comparable`, a part at a time. One
/// that only changes its state is sown.
class Comparison {
 public:
  Comparison(Board before, Board after);

  bool done() const { return next_ == regions_.size(); }
  /// The next part, in no particular order. It stops at the first region that brings it to
  /// `enough`.
  ReapAndSowLists take(size_t enough);

 private:
  Board before_;
  Board after_;
  std::vector<Point> regions_;
  size_t next_ = 0;
};

}  // namespace lifed
