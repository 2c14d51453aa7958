#pragma once

#include "gpu/launch.hpp"

// The kernels other than stepping. Each `run_thread` is the work of one GPU thread.

namespace lifed::gpu {

LIFED_DEVICE void run_thread(const Ghosts& job, int64_t thread) {
  Block* row = job.field + job.shape.index(0, static_cast<int>(thread));
  const auto word = [row](int x) -> uint32_t& { return row[x >> 7].words[x & 3]; };
  const auto bit = [](int x) { return 1U << ((x >> 2) & 31); };
  const auto copy = [&](int to, int from) {
    word(to) = (word(from) & bit(from)) != 0 ? word(to) | bit(to) : word(to) & ~bit(to);
  };
  // Copy from the edges outwards, so that a row that is narrower than its ghosts repeats.
  for (int i = 0; i < kConwayDepth; ++i) {
    copy(job.shape.width + i, i);
    copy(-1 - i, job.shape.width - 1 - i);
  }
}

LIFED_DEVICE void run_thread(const Copy& job, int64_t thread) {
  const int block = job.rect.first_block() + static_cast<int>(thread % job.rect.blocks());
  const int y = job.rect.top + static_cast<int>(thread / job.rect.blocks());
  const Block mask = columns(block, job.rect.left, job.rect.right);
  Block& stored = job.field[job.shape.index(block, y)];
  Block cells = job.into_field ? interleave(job.plain[thread]) : stored;
  for (int i = 0; i < kBlockWords; ++i) {
    cells.words[i] &= mask.words[i];
    if (job.into_field) cells.words[i] |= stored.words[i] & ~mask.words[i];
  }
  if (job.into_field) {
    stored = cells;
  } else {
    job.plain[thread] = to_plain(cells);
  }
}

LIFED_DEVICE int count_bits(uint32_t word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return __builtin_popcount(word);
#endif
}

LIFED_DEVICE void widen(Rect& box, const Rect& other) {
  box = {other.left < box.left ? other.left : box.left, other.top < box.top ? other.top : box.top,
         other.right > box.right ? other.right : box.right,
         other.bottom > box.bottom ? other.bottom : box.bottom};
}

/// The box around the cells of a block that is not blank.
LIFED_DEVICE Rect box_of(const Block& cells, int block, int y) {
  Rect box = Tally().box;
  for (int i = 0; i < kBlockWords; ++i) {
    uint32_t word = cells.words[i];
    if (word == 0) continue;
    const int below_first = count_bits(~word & (word - 1));
    for (int shift = 1; shift < 32; shift *= 2) word |= word >> shift;
    const int x = block * kBlockCells + i;
    widen(box,
          {x + kBlockWords * below_first, y, x + kBlockWords * (count_bits(word) - 1) + 1, y + 1});
  }
  return box;
}

LIFED_DEVICE void merge(Tally& total, const Tally& part) {
#ifdef __CUDA_ARCH__
  atomicAdd(&total.population, part.population);
  atomicMin(&total.box.left, part.box.left);
  atomicMin(&total.box.top, part.box.top);
  atomicMax(&total.box.right, part.box.right);
  atomicMax(&total.box.bottom, part.box.bottom);
#else
  total.population += part.population;
  widen(total.box, part.box);
#endif
}

/// Each warp takes one row at a time, so that its lanes read adjacent blocks.
LIFED_DEVICE void run_thread(const Survey& job, int64_t thread) {
  const Rect& rect = job.rect;
  const int first = rect.first_block();
  const int last = first + rect.blocks() - 1;
  Tally own;
  for (int y = rect.top + static_cast<int>(thread / kLanes); y < rect.bottom; y += job.warps) {
    for (int block = first + static_cast<int>(thread % kLanes); block <= last; block += kLanes) {
      Block cells = job.field[job.shape.index(block, y)];
      if (block == first || block == last) {
        const Block mask = columns(block, rect.left, rect.right);
        for (int i = 0; i < kBlockWords; ++i) cells.words[i] &= mask.words[i];
      }
      int count = 0;
      for (const uint32_t word : cells.words) count += count_bits(word);
      if (count == 0) continue;
      own.population += count;
      own.box.bottom = y + 1;
      const int x = block * kBlockCells;
      if (x < own.box.left || x + kBlockCells > own.box.right)
        widen(own.box, box_of(cells, block, y));
    }
  }
  if (own.population != 0) merge(*job.tally, own);
}

}  // namespace lifed::gpu
