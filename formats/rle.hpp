#pragma once

#include "formats/pattern.hpp"

namespace lifed {

/// Reads two-state RLE, with or without a header, and places it as Golly does.
Board read_rle(std::string_view text, const ReadOptions& options);

/// Writes Golly's extended RLE.
std::string write_rle(const Board& board);

}  // namespace lifed
