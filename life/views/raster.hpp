#pragma once

#include <vector>

#include "life/board/world.hpp"

namespace lifed {

/// A rectangle of a world as a bitmap, in pixels of 2^`shift` cells a side. Pixel (0, 0) starts at
/// cell (0, 1), so that pixels line up with the squares of a quadtree.
struct Raster {
  int shift = 0;
  Bounds pixels;
  /// At `shift` 0 a raster has the rule's bit planes. At any other shift it has one plane, in which
  /// a pixel is set if any of its cells is alive.
  int planes = 1;
  /// The pixels, plane by plane and row by row, with the leftmost in the lowest bit. Each row is
  /// padded to whole words.
  std::vector<uint64_t> bits{};

  int width() const { return (pixels.right - pixels.left + 1).convert_to<int>(); }
  int height() const { return (pixels.bottom - pixels.top + 1).convert_to<int>(); }
  /// Returns the state of each pixel, row by row.
  std::vector<uint8_t> states() const;
};

/// Divides by 2^`shift`, rounding towards minus infinity.
Count shifted_down(const Count& number, int shift);
/// Returns the rectangle of pixels that covers a rectangle of cells.
Bounds pixels_over(const Bounds& cells, int shift);
/// Returns the rectangle of cells that a rectangle of pixels covers.
Bounds cells_under(const Bounds& pixels, int shift);

Raster rasterize(const World& world, int shift, const Bounds& pixels, const Budget& budget);

}  // namespace lifed
