#pragma once

#include "life/board/world.hpp"

namespace lifed {

/// Returns a digest of the live cells and their addresses: the sum of state * a^x * b^y modulo a
/// prime. It does not depend on how the cells are stored, and the digests of a pattern's parts add
/// up to the digest of the whole.
uint64_t digest(const Board& board);
uint64_t digest(const World& world, const Budget& budget);

}  // namespace lifed
