#pragma once

#include "life/board/world.hpp"

namespace lifed {

/// A digest of the live cells and their addresses: the sum of state * a^x * b^y modulo a prime. It
/// does not depend on how the cells are stored, and the digests of parts add up to that of the
/// whole.
uint64_t digest(const Board& board);
uint64_t digest(const World& world, const Budget& budget);

}  // namespace lifed
