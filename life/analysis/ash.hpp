#pragma once

#include "life/analysis/object.hpp"

namespace lifed {

/// Something that repeats when it is alone on the unbounded plane.
struct Object {
  Motion motion;
  std::vector<Shape> phases;  ///< One period of them, in place.

  /// Its cells some generations from now, or ago.
  Shape at(int64_t generation) const;
};

/// Cuts a board into objects, if all of it is some. On the unbounded plane it also proves that none
/// will ever touch another. Objects that lie close together may come as one.
/// It does not try hard for periods over `longest`.
std::optional<std::vector<Object>> find_objects(const Board& board, const Budget& budget,
                                                int64_t longest = kMaxAddress);

/// A quick test. If it fails, so would `find_objects`.
bool may_be_objects(const Board& board, const Budget& budget);

}  // namespace lifed
