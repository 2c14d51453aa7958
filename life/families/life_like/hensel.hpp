#pragma once

#include <string>
#include <string_view>

#include "life/families/life_like/transitions.hpp"

// Hensel's notation. A letter after a count picks one shape of that many neighbours, with its
// rotations and mirror images: `2-a3ij`.

namespace lifed {

/// A set of blocks without their centres.
using Shapes = Table;

/// Removes the counts and letters at the start of `text`, which is in lower case. Throws
/// `std::invalid_argument` with the reason if a letter does not belong to its count.
Shapes take_shapes(std::string_view& text, Block neighbours);

/// The canonical spelling.
std::string spell_shapes(const Shapes& shapes, Block neighbours);

}  // namespace lifed
