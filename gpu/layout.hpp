#pragma once

#include <cstdint>

// The layout of cells in device memory. This file and the kernels are compiled both for the device
// and for the host.

#ifdef __CUDACC__
#define LIFED_DEVICE __host__ __device__ __forceinline__
#else
#define LIFED_DEVICE inline
#endif

namespace lifed::gpu {

inline constexpr int kLanes = 32;
inline constexpr int kBlockWords = 4;
inline constexpr int kBlockCells = 32 * kBlockWords;

/// 128 cells of a row, which one lane holds and loads at once. Columns are interleaved: column c is
/// bit c / 4 of word c % 4.
///
///               bit 0  bit 1  ...  bit 31
///      word 0       0      4  ...     124
///      word 1       1      5  ...     125
///      word 2       2      6  ...     126
///      word 3       3      7  ...     127
///
/// A cell's left and right neighbours are thus the same bit of the adjacent words. Only the left
/// neighbours of word 0 and the right neighbours of word 3 need a shift and a bit from another
/// lane.
template <class Word>
struct alignas(16) Quad {
  Word words[kBlockWords];  // std::array is not for device code.
};
using Block = Quad<uint32_t>;

/// A rectangle of cells in a field's coordinates. `right` and `bottom` are exclusive.
struct Rect {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  LIFED_DEVICE int height() const { return bottom - top; }
  LIFED_DEVICE int first_block() const { return left / kBlockCells; }
  LIFED_DEVICE int blocks() const {
    return (right + kBlockCells - 1) / kBlockCells - first_block();
  }
};

/// The size of a field, and whether its edges wrap or are dead. A field is one array of blocks, row
/// after row:
///
///             <------------------- pitch() ------------------->
///             +-------+---------+---------+-----+-----+-------+
///      row 0  | spare | block 0 | block 1 | ... | n-1 | spare |
///      row 1  | spare | block 0 | block 1 | ... | n-1 | spare |
///             +-------+---------+---------+-----+-----+-------+
///                     <------ `width` cells ------->
///
/// The spare blocks make room for *ghosts*: copies of the cells at the row's other end, which let a
/// pass step a wrapping row as if it were straight. The right ghosts start at column `width`, which
/// may be inside the last block. Vertical wrapping needs no ghosts, because a pass wraps row
/// numbers as it loads.
struct Shape {
  int width = 0;
  int height = 0;
  bool wraps_across = false;
  bool wraps_down = false;

  LIFED_DEVICE Rect all() const { return {0, 0, width, height}; }
  LIFED_DEVICE int64_t pitch() const { return all().blocks() + 2; }
  LIFED_DEVICE int64_t size() const { return pitch() * height; }
  /// Where a block is in the array. `block` runs from -1 to n, so that it can name the spares.
  LIFED_DEVICE int64_t index(int block, int y) const { return y * pitch() + block + 1; }
};

/// A mask of the cells of block number `block` that are in the columns [`left`, `right`).
LIFED_DEVICE Block columns(int block, int left, int right) {
  Block mask{};
  for (int i = 0; i < kBlockWords; ++i) {
    const auto before = [&](int column) {
      const int bits = (column - block * kBlockCells - i + kBlockWords - 1) >> 2;
      return bits <= 0 ? 0U : bits >= 32 ? ~0U : (1U << bits) - 1;
    };
    mask.words[i] = before(right) & ~before(left);
  }
  return mask;
}

/// Converts a block from plain order, where column c is bit c % 32 of word c / 32.
LIFED_DEVICE Block interleave(const Block& plain) {
  Block block{};
  for (int i = 0; i < kBlockWords; ++i) {
    for (int j = 0; j < kBlockWords; ++j) {
      uint32_t bits = (plain.words[j] >> i) & 0x11111111;
      bits = (bits | bits >> 3) & 0x03030303;
      bits = (bits | bits >> 6) & 0x000f000f;
      block.words[i] |= ((bits | bits >> 12) & 0xff) << (8 * j);
    }
  }
  return block;
}

/// The inverse of `interleave`.
LIFED_DEVICE Block to_plain(const Block& block) {
  Block plain{};
  for (int i = 0; i < kBlockWords; ++i) {
    for (int j = 0; j < kBlockWords; ++j) {
      uint32_t bits = (block.words[i] >> (8 * j)) & 0xff;
      bits = (bits | bits << 12) & 0x000f000f;
      bits = (bits | bits << 6) & 0x03030303;
      plain.words[j] |= ((bits | bits << 3) & 0x11111111) << i;
    }
  }
  return plain;
}

}  // namespace lifed::gpu
