#pragma once

#include <vector>

#include "life/board/world.hpp"

namespace lifed {

/// Cells reduced to pixels, each a square of 2^`shift` cells. Pixel (0, 0) starts at cell (0, 1),
/// so that pixels are squares of a quadtree.
struct Raster {
  int shift = 0;
  Bounds pixels;
  /// At `shift` 0, the rule's. Else there is one, where a pixel is set if any of its cells is
  /// alive.
  int planes = 1;
  /// Plane by plane and row by row, leftmost pixel lowest. Each row fills whole words.
  std::vector<uint64_t> bits{};

  int width() const { return (pixels.right - pixels.left + 1).convert_to<int>(); }
  int height() const { return (pixels.bottom - pixels.top + 1).convert_to<int>(); }
  /// A byte for each pixel.
  std::vector<uint8_t> states() const;
};

/// Rounds down, also below zero.
Count shifted_down(const Count& number, int shift);
/// The pixels that hold some cells.
Bounds pixels_over(const Bounds& cells, int shift);
/// The cells of some pixels.
Bounds cells_under(const Bounds& pixels, int shift);

Raster rasterize(const World& world, int shift, const Bounds& pixels, const Budget& budget);

}  // namespace lifed
