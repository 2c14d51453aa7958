#pragma once

#include <vector>

#include "life/board/world.hpp"

namespace lifed {

/// A whole pattern, or a whole bounded grid, in pixels of 2^`shift` cells a side.
///
/// Pixel (0, 0) starts at the grid's first cell along a bounded axis, and as in a `Raster` along an
/// unbounded one. So the pictures of one universe line up, whatever their shifts.
struct Picture {
  /// The density of a pixel that has no dead cells.
  static constexpr uint16_t kFull = 65535;

  int shift = 0;
  Bounds pixels;
  /// Row by row. At `shift` 0 these are the cells' states. Otherwise they are densities: the share
  /// of `kFull` that is not dead, rounded up so that no cell is lost.
  std::vector<uint16_t> values{};

  int width() const { return (pixels.right - pixels.left + 1).convert_to<int>(); }
  int height() const { return (pixels.bottom - pixels.top + 1).convert_to<int>(); }
};

/// Uses the least shift at which the picture has at most `most` pixels a side.
Picture picture_of(const World& world, int most, const Budget& budget);

/// The pixels that cover `pixels` when each is 2^`shift` times as wide.
Bounds zoomed_out(const Bounds& pixels, int shift);

}  // namespace lifed
