#pragma once

#include <span>
#include <string>

#include "formats/canvas.hpp"

namespace lifed {

/// The most pixels a side that each kind of image has.
inline constexpr int kPngSide = 2048;
inline constexpr int kGifSide = 1024;

std::string write_png(const PackedPicture& frame, const Rule& rule);

/// An animation that loops. Its view holds every frame.
std::string write_gif(std::span<const PackedPicture> frames, const Rule& rule);

}  // namespace lifed
