#pragma once

#include <span>
#include <string>

#include "life/sketch.hpp"

namespace lifed {

/// The most pixels a side to sketch for each. A small pattern is enlarged to about half as many.
inline constexpr int kPngSide = 2048;
inline constexpr int kGifSide = 1024;

std::string write_png(const Sketch& picture, int states);

/// An animation that loops. Its view holds every frame.
std::string write_gif(std::span<const Sketch> frames, int states);

}  // namespace lifed
