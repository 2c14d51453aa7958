#pragma once

#include <span>
#include <string>
#include <string_view>

#include "life/world.hpp"

// Cells as the text of a reply.

namespace lifed {

/// Appends `before`, x, `between`, y and `after` for each cell.
void append_cells(std::string& out, std::span<const Point> cells, std::string_view before,
                  char between, char after);

/// A line for each row of `area`, which repeats on a torus. Throws a `limit` refusal if it is
/// large.
std::string draw(const World& world, const Box& area, std::string_view alive, std::string_view dead,
                 const Budget& budget);

}  // namespace lifed
