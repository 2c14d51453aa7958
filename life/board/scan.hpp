#pragma once

#include <boost/container/static_vector.hpp>
#include <functional>
#include <vector>

#include "life/board/board.hpp"

// Ways to read a board's cells without knowing how regions and rows are stored.

namespace lifed {

/// Part of one row of the plane: bit i is the cell at (x + i, y).
struct Strip {
  Wide x;
  int64_t y;
  PlainRow bits;
  /// The planes after the first.
  boost::container::static_vector<PlainRow, kMostPlanes - 1> ages{};

  /// Returns the state of `cell`, which must be one of the strip's live cells.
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
/// there are more than `most`. `on_count`, if given, is told now and then how many have been found.
std::vector<Point> live_cells(const Board& board, const Box& area, uint64_t most,
                              const std::function<void(size_t)>& on_count = {});

/// The positions to remove (reap) and to add (sow) to turn one set of cells or patches into
/// another.
struct ReapAndSowLists {
  std::vector<Point> reap;
  std::vector<Point> sow;

  size_t size() const { return reap.size() + sow.size(); }
  bool empty() const { return size() == 0; }
};

/// Whether boards under these two rules store their cells in the same layout.
inline bool comparable(const Rule& a, const Rule& b) {
  return a.grid == b.grid && a.states() == b.states();
}

/// Lists the cells that differ between two boards, a batch at a time. The boards' rules must be
/// `comparable`. A live cell that only changes its state is listed as sown.
class Comparison {
 public:
  Comparison(Board before, Board after);

  bool done() const { return next_ == regions_.size(); }
  /// Returns the next batch, in no particular order. It takes whole regions until the batch has at
  /// least `enough` cells, or until none are left.
  ReapAndSowLists take(size_t enough);

 private:
  Board before_;
  Board after_;
  std::vector<Point> regions_;
  size_t next_ = 0;
};

}  // namespace lifed
