#pragma once

#include <vector>

#include "life/board/world.hpp"

namespace lifed {

/// A greyscale image of a whole pattern, or of a whole bounded grid, in pixels of 2^`shift` cells a
/// side.
///
/// Along a bounded axis, pixel (0, 0) starts at the grid's first cell. Along an unbounded axis it
/// starts where a `Raster`'s does. All pictures of one universe therefore line up, whatever their
/// shifts.
struct Picture {
  /// The density of a pixel that has no dead cells.
  static constexpr uint16_t kFull = 65535;

  int shift = 0;
  Bounds pixels;
  /// The pixels, row by row. At `shift` 0 each is a cell's state. Otherwise each is a density: the
  /// fraction of its cells that are not dead, times `kFull`, rounded up so that a lone cell shows.
  std::vector<uint16_t> values{};

  int width() const { return (pixels.right - pixels.left + 1).convert_to<int>(); }
  int height() const { return (pixels.bottom - pixels.top + 1).convert_to<int>(); }
};

/// Draws a world at the smallest shift that makes the picture at most `most` pixels a side.
Picture picture_of(const World& world, int most, const Budget& budget);

/// The pixels that cover `pixels` when each is 2^`shift` times as wide.
Bounds zoomed_out(const Bounds& pixels, int shift);

}  // namespace lifed
