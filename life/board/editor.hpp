#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <span>
#include <vector>

#include "life/board/scan.hpp"
#include "life/board/world.hpp"

namespace lifed {

/// A board after an edit, and how many cells differ from before.
struct Edited {
  Board board;
  uint64_t changed = 0;
};

/// The memory that an area takes if there is life all over it.
double bytes_when_full(Wide width, Wide height, const Rule& rule);

/// Makes a changed copy of a board. Addresses wrap on a torus. One that is off the grid throws a
/// `range` refusal, and a board that outgrows its budget a `limit` refusal.
class Editor {
 public:
  Editor(const Board& board, const Budget& budget);

  /// Returns the state that it had. Throws a `range` refusal for one that the rule lacks.
  int set(Wide x, Wide y, int state);
  /// Brings to life the cells from (x, y) rightwards whose bits are set, lowest bit first.
  void sow(Wide x, Wide y, std::span<const uint64_t> bits);
  /// Copies the live cells of a strip, with their states, so that it starts at (x, y).
  void paint(Wide x, Wide y, const Strip& strip);
  /// Kills the cells of `area`, which may reach off the grid.
  void wipe(const Box& area);
  /// Refuses now, before any work, if filling an area of this size would be refused later.
  void expect(Wide width, Wide height) const;

  /// Lets the budget stop a long edit that has changed little.
  void poll() const { budget_.spend(after_.bytes()); }

  Edited finish() &&;

 private:
  /// A region being edited. Like a bitmap, it spends no memory on rows that it has no use for.
  struct Draft {
    Box box;
    RowSet used;
    std::array<uint16_t, kWindowSide> index;
    std::vector<Row> rows;  ///< All planes of one row, then all of the next.
  };
  struct Place {
    std::span<Row> planes;
    int column;
    int room;  ///< The columns from here to the region's right side.
  };

  std::span<Row> planes_of(Draft& draft, int y) const {
    return std::span(draft.rows).subspan(draft.index[y], planes_);
  }
  Draft& open(Point position);
  Place locate(Wide x, Wide y);
  void flush();
  void commit(Point position, Draft& draft);
  void charge(size_t bytes);

  const Board before_;
  Board after_;
  int planes_ = before_.rule().planes();
  Budget budget_;
  uint64_t changed_ = 0;
  boost::unordered_flat_map<Point, std::unique_ptr<Draft>, PointHash> drafts_;
  size_t draft_bytes_ = 0;
  Draft* recent_ = nullptr;
  int64_t recent_band_ = 0;
};

}  // namespace lifed
