#pragma once

#include <cstdint>

// How cells lie in device memory. The kernels and this file are compiled for the device and for the
// host.

#ifdef __CUDACC__
#define LIFED_DEVICE __host__ __device__ __forceinline__
#else
#define LIFED_DEVICE inline
#endif

namespace lifed::gpu {

inline constexpr int kLanes = 32;
inline constexpr int kBlockWords = 4;
inline constexpr int kBlockCells = 32 * kBlockWords;

/// 128 cells of a row: what one lane holds, and loads at once. Column c is bit c / 4 of word c % 4,
/// so that only two of the eight neighbouring words need a shift and another lane.
template <class Word>
struct alignas(16) Quad {
  Word words[kBlockWords];  // std::array is not for device code.
};
using Block = Quad<uint32_t>;

/// Up to but not including `right` and `bottom`.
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

/// A rectangle of cells whose sides either wrap or are dead. Each row has a spare block at each
/// end, for the ghosts of the cells that wrap.
struct Shape {
  int width = 0;
  int height = 0;
  bool wraps_across = false;
  bool wraps_down = false;

  LIFED_DEVICE Rect all() const { return {0, 0, width, height}; }
  LIFED_DEVICE int64_t pitch() const { return all().blocks() + 2; }
  LIFED_DEVICE int64_t size() const { return pitch() * height; }
  /// `block` is from -1 to the number of blocks in a row.
  LIFED_DEVICE int64_t index(int block, int y) const { return y * pitch() + block + 1; }
};

/// The cells of a block that are in the columns from `left` up to but not including `right`.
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

/// From plain order, where column c is bit c % 32 of word c / 32.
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
