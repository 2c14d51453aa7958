#pragma once

#include <span>
#include <string>

#include "formats/canvas.hpp"

// Encodes pictures of a universe as PNG and GIF files.

namespace lifed {

/// The largest width and height, in pixels, of each kind of image.
inline constexpr int kPngSide = 2048;
inline constexpr int kGifSide = 1024;

std::string write_png(const PackedPicture& frame, const Rule& rule);

/// Encodes an animation that loops. Its view is large enough to hold every frame.
std::string write_gif(std::span<const PackedPicture> frames, const Rule& rule);

}  // namespace lifed
