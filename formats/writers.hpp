#pragma once

#include "formats/pattern.hpp"
#include "life/quadtree/quadtree.hpp"

// The writer of each format, and the helpers that the writers share.

namespace lifed {

/// Writes Golly's extended RLE, which records the position and the generation.
std::string write_rle(const Board& board, const Notes& notes, const Budget& budget);
std::string write_macrocell(const Quadtree& tree, const Notes& notes, const Budget& budget);

// The next two formats have two states, and no rule or generation. Plaintext has no position
// either.
std::string write_plaintext(const Board& board, const Notes& notes, const Budget& budget);
std::string write_life_106(const Board& board, const Budget& budget);

/// Formats notes as `#N`, `#O` and `#C` lines.
std::string write_notes(const Notes& notes);

/// Throws a `limit` refusal if a text of this size is too long to export, or does not fit the
/// budget.
void check_export_size(Wide bytes, const Budget& budget);

}  // namespace lifed
