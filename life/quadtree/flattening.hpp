#pragma once

#include "life/board/editor.hpp"
#include "life/quadtree/quadtree.hpp"

namespace lifed {

/// Sows the parts of a tree that lie in some areas onto a blank board, a little at a time.
class Flattening {
 public:
  /// A *sheet* is a square of this level. It is about a region, and is sown a row at a time.
  static constexpr int kSheetLevel = 9;

  /// The tree must outlive it.
  Flattening(const Quadtree& tree, std::span<const Box> areas, const Budget& budget);

  /// Sows a few sheets. Returns true when there are no more.
  bool resume();
  Board finish() && { return std::move(editor_).finish().board; }

 private:
  struct Square {
    int level;
    Quadtree::Id id;
    Wide left;
    Wide top;
    Box part;  ///< What is wanted of it.
  };

  /// Queues the quarters of a square, given its centre, that have cells in `area`.
  void add_quarters(int level, const Quadtree::Node& quarters, Wide x, Wide y, const Box& area);
  void sow(const Square& sheet);
  void draw(int level, Quadtree::Id id, int left, int top, RowSet& used);

  const Quadtree::Squares& tree_;
  Editor editor_;
  std::vector<Square> left_;
  std::vector<PlainRow> sheet_ = std::vector<PlainRow>(size_t{kWindowSide} * tree_.planes);
};

}  // namespace lifed
