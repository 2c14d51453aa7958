#pragma once

#include <span>
#include <string>
#include <string_view>

#include "life/board/world.hpp"

// Cells as the text of a reply.

namespace lifed {

/// How to write each cell of a list.
struct CellStyle {
  std::string_view before;
  char between;
  char after;
};

/// Appends x and y for each cell, and also its state on `board` if the rule has more than two.
void append_cells(std::string& out, std::span<const Point> cells, CellStyle style,
                  const Board& board = {});

/// For states 0, 1, and all others.
using Glyphs = std::array<std::string, 3>;

/// A line for each row of `area`, which repeats on a torus. Throws a `limit` refusal if it is
/// large.
std::string draw(const World& world, const Box& area, const Glyphs& glyphs, const Budget& budget);

}  // namespace lifed
