#pragma once

#include <array>
#include <cstdint>

#include "life/rules/rule.hpp"

namespace lifed {

/// One plane of 16 x 16 cells, as HashLife steps it. Word j has the rows j, j + 4, j + 8 and j +
/// 12, so that the rows above and below are the same bits of other words.
using HashLeaf = std::array<uint64_t, 4>;

/// Steps a square of four leaves by up to 8 generations, and writes the leaf in its middle. Each
/// pointer is to all of the rule's planes.
using LeafKernel = void (*)(const Rule& rule, const std::array<const HashLeaf*, 4>& quarters,
                            int generations, HashLeaf* middle);

LeafKernel leaf_kernel();

}  // namespace lifed
