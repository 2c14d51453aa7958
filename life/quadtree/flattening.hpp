#pragma once

#include "life/board/editor.hpp"
#include "life/quadtree/quadtree.hpp"

namespace lifed {

/// Converts some areas of a quadtree to a board. The work is done in slices, so that an actor can
/// yield between them.
class Flattening {
 public:
  /// A *sheet* is a square of this level: 512 cells a side, about the size of a region. Each sheet
  /// is drawn into a buffer, and then copied to the board a row at a time.
  static constexpr int kSheetLevel = 9;

  /// The tree must outlive this object.
  Flattening(const Quadtree& tree, std::span<const Box> areas, const Budget& budget);

  /// Copies a few sheets to the board. Returns true when none are left.
  bool resume();
  Board finish() && { return std::move(editor_).finish().board; }

 private:
  struct Square {
    int level;
    Quadtree::Id id;
    Wide left;
    Wide top;
    Box part;  ///< The part of the square that lies in the requested area.
  };

  /// Queues those quarters of a square that are not empty and that overlap `area`. (x, y) is the
  /// square's centre, and `level` is the level of the quarters.
  void add_quarters(int level, const Quadtree::Node& quarters, Wide x, Wide y, const Box& area);
  void sow(const Square& sheet);
  void draw(int level, Quadtree::Id id, int left, int top, RowSet& used);

  const Quadtree::Squares& tree_;
  Editor editor_;
  /// A stack of the squares that are still to be copied.
  std::vector<Square> pending_;
  std::vector<PlainRow> sheet_ = std::vector<PlainRow>(size_t{kWindowSide} * tree_.planes);
};

}  // namespace lifed
