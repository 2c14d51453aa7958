#pragma once

#include <boost/container/static_vector.hpp>

#include "life/board/board.hpp"

namespace lifed {

/// Everything that one region needs to advance: itself, and its neighbours for their rims.
struct Window {
  /// A region, and how far to move its cells to put them in this window.
  struct Source {
    const Bitmap* cells;
    const Changes* changes;  ///< Null if none is near enough to matter.
    int dx;
    int dy;
    std::optional<Move> velocity;
  };

  /// Gathers the window for the region at `position`, which need not exist yet. `generations` is
  /// at most `longest_visit`.
  Window(const Board& board, Point position, int generations);

  /// The most generations that a visit can take under this rule and grid. Always even.
  static int longest_visit(const Rule& rule);

  bool has_dead_edge() const {
    return left > 0 || top > 0 || right < kWindowSide || bottom < kWindowSide;
  }

  const Rule& rule;
  int generations;
  int phase;  ///< The board's, after those generations.
  int width;
  int height;
  /// The window's cells that are on the grid. Less than all of them only at a dead edge.
  int left = 0;
  int right = kWindowSide;
  int top = 0;
  int bottom = kWindowSide;
  /// What the visit to the next region along will have to fetch from memory; only a hint.
  std::span<const Row> upcoming;
  std::span<const Row> upcoming_rim;
  /// On a torus one cell across, a window holds five copies each way.
  boost::container::static_vector<Source, 25> sources;
};

}  // namespace lifed
