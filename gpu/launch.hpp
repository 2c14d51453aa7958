#pragma once

#include <variant>

#include "gpu/layout.hpp"

// The arguments of each kernel. Pointers are into device memory.

namespace lifed::gpu {

/// A two-state rule. Bit n of each mask is set if n live neighbours cause birth or survival.
struct Rule {
  unsigned birth = 1U << 3;
  unsigned survival = 1U << 2 | 1U << 3;

  bool is_conway() const { return birth == Rule().birth && survival == Rule().survival; }
};

/// A rule's *depth* is how many generations one pass steps between loading cells and storing them:
/// as many as fit in a thread's registers. B3/S23 needs fewer registers than other rules.
inline constexpr int kConwayDepth = 8;
inline constexpr int kTableDepth = 4;

/// Steps a field by one generation, or by the rule's depth. Each warp takes a strip that is 30
/// blocks wide and `strip_height` rows tall. Its outer two lanes only supply neighbours.
struct Pass {
  static constexpr int kStripBlocks = kLanes - 2;

  Shape shape;
  Rule rule;
  const Block* from;
  Block* to;
  bool deep;  ///< Whether to step the rule's depth, and not one generation.
  int strip_height;

  LIFED_DEVICE int strips_across() const {
    return (shape.all().blocks() + kStripBlocks - 1) / kStripBlocks;
  }
  LIFED_DEVICE int64_t warps() const {
    return int64_t{strips_across()} * ((shape.height + strip_height - 1) / strip_height);
  }
};

/// Makes a field wrap horizontally, by copying the cells at each end of each row to just beyond the
/// other end.
struct Ghosts {
  Shape shape;
  Block* field;

  LIFED_DEVICE int64_t threads() const { return shape.height; }
};

/// Copies a rectangle in either direction between a field and a buffer that is laid out as a
/// `Sheet`.
struct Copy {
  Shape shape;
  Block* field;
  Rect rect;
  Block* plain;
  bool into_field;

  LIFED_DEVICE int64_t threads() const { return int64_t{rect.blocks()} * rect.height(); }
};

/// A count of live cells, and the box around them.
struct Tally {
  unsigned long long population = 0;  // The type that CUDA's atomicAdd takes.
  Rect box{INT32_MAX, INT32_MAX, 0, 0};
};

/// Adds the live cells of a rectangle to a tally.
struct Survey {
  Shape shape;
  const Block* field;
  Rect rect;
  Tally* tally;
  int warps;

  LIFED_DEVICE int64_t threads() const { return int64_t{warps} * kLanes; }
};

using Launch = std::variant<Pass, Ghosts, Copy, Survey>;

}  // namespace lifed::gpu
