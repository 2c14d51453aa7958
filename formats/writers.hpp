#pragma once

#include "formats/pattern.hpp"
#include "life/quadtree/quadtree.hpp"

// The writer of each format, and the helpers that the writers share.

namespace lifed {

/// Writes Golly's extended RLE, which records the position and the generation.
std::string write_rle(const Board& board, const Notes& notes);
std::string write_macrocell(const Quadtree& tree, const Notes& notes);

// The next two formats have two states, and no rule or generation. Plaintext has no position
// either.
std::string write_plaintext(const Board& board, const Notes& notes);
std::string write_life_106(const Board& board);

/// Formats notes as `#N`, `#O` and `#C` lines.
std::string write_notes(const Notes& notes);

/// Throws a `limit` refusal if a text of this size is too long to export.
void check_export_size(Wide bytes);

}  // namespace lifed
