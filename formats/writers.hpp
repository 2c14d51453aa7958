#pragma once

#include "formats/pattern.hpp"
#include "life/quadtree/quadtree.hpp"

namespace lifed {

/// Golly's extended RLE.
std::string write_rle(const Board& board, const Notes& notes);
std::string write_macrocell(const Quadtree& tree, const Notes& notes);

// These have two states, and no rule or generation. Plaintext has no position either.
std::string write_plaintext(const Board& board, const Notes& notes);
std::string write_life_106(const Board& board);

/// The `#N`, `#O` and `#C` lines.
std::string write_notes(const Notes& notes);

/// Throws a `limit` refusal if a text of this size is too long to export.
void check_export_size(Wide bytes);

}  // namespace lifed
