#pragma once

#include "life/engines/engine.hpp"

namespace lifed {

/// Patches are bands of regions, stepped by the SIMD kernel; enough of them to fill `threads`.
EnginePtr make_tiles_engine(int threads);

/// Plans a round of the tiles engine that leaves alone the region positions in `taken`, which
/// something else steps. Returns it with its length: at least 1 generation, and at most `wanted`.
std::pair<std::unique_ptr<Round>, int> plan_around(const Board& board, const Box& taken, int wanted,
                                                   int threads);

}  // namespace lifed
