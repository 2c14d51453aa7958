#pragma once

#include <string>
#include <string_view>

#include "life/rules/grid.hpp"

namespace lifed {

/// Reads what follows the colon in a rule, such as `T64,48`, `K40*,20` or `S30`. Throws
/// `std::invalid_argument` with the reason.
Grid parse_grid(std::string_view text);

/// Returns the grid's suffix for a rule, including the colon. It is empty for the unbounded plane.
std::string spell_grid(const Grid& grid);

}  // namespace lifed
