#pragma once

#include <string>
#include <string_view>

#include "life/families/life_like/transitions.hpp"

// Hensel's notation. A letter after a count picks one shape of that many neighbours, with its
// rotations and mirror images: `2-a3ij`.

namespace lifed {

/// A set of arrangements of neighbours, indexed by `Block` with the centre bit clear.
using Shapes = Table;

/// Parses and removes the counts and letters at the start of `text`, which must be in lower case.
/// Throws `std::invalid_argument` with the reason if a letter does not belong to its count.
Shapes take_shapes(std::string_view& text, Block neighbours);

/// Returns the canonical counts and letters for a set of shapes.
std::string spell_shapes(const Shapes& shapes, Block neighbours);

}  // namespace lifed
