#pragma once

#include "life/engines/engine.hpp"

namespace lifed {

/// Makes the `tiles` engine, which steps regions with the SIMD kernel. Its patches are bands of
/// regions, and it makes enough of them to keep `threads` threads busy.
EnginePtr make_tiles_engine(int threads);

/// Plans a round of the tiles engine that skips the region positions in `taken`, which the caller
/// steps elsewhere, as on a GPU. Returns the round and its generations, from 1 to `wanted`.
std::pair<std::unique_ptr<Round>, int> plan_around(const Board& board, const Box& taken, int wanted,
                                                   int threads);

}  // namespace lifed
