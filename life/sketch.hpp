#pragma once

#include <vector>

#include "life/world.hpp"

namespace lifed {

/// A pattern reduced to pixels, each a square of 2^`shift` cells. Pixel (0, 0) starts at cell (0,
/// 1), so that pixels are squares of a quadtree.
struct Sketch {
  int shift = 0;
  Bounds pixels;
  /// Row by row: 0 if all of a pixel's cells are dead. At `shift` 0 it is the state, and else 1.
  std::vector<uint8_t> states;

  int width() const { return (pixels.right - pixels.left + 1).convert_to<int>(); }
  int height() const { return (pixels.bottom - pixels.top + 1).convert_to<int>(); }
};

/// Rounds down, also below zero.
Count shifted_down(const Count& number, int shift);

/// Draws all of a pattern, or all of a bounded grid, as large as fits `most` pixels a side.
Sketch sketch(const World& world, int most, const Budget& budget);

}  // namespace lifed
