#pragma once

#include <span>
#include <string>
#include <string_view>

#include "life/board/world.hpp"

// Writes cells as the text of a reply: as a list of coordinates, or as a picture.

namespace lifed {

/// The memory that listing a cell takes: its address, its line of text, and that line as a reply.
inline constexpr size_t kBytesToListACell = 64;

/// The punctuation of each cell in a list: `before`, x, `between`, y, `after`.
struct CellStyle {
  std::string_view before;
  char between;
  char after;
};

/// Appends x and y for each cell, and also its state on `board` if the rule has more than two.
void append_cells(std::string& out, std::span<const Point> cells, CellStyle style,
                  const Board& board = {});

/// The text that stands for a cell in state 0, in state 1, and in any other state.
using Glyphs = std::array<std::string, 3>;

/// Draws `area` with a line for each row. On a torus the picture repeats. Throws a `limit` refusal
/// if the area is too large.
std::string draw(const World& world, const Box& area, const Glyphs& glyphs, const Budget& budget);

}  // namespace lifed
