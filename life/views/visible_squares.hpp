#pragma once

#include "life/quadtree/quadtree.hpp"
#include "life/views/raster.hpp"

namespace lifed {

/// Walks the part of a quadtree that lies under a rectangle of pixels, each 2^`shift` cells a side.
///
/// `Visit` is called with `(level, id, x, y)` for each non-empty square that is a leaf or that fits
/// in one pixel. (x, y) is the square's top-left pixel, counted from the top-left of `pixels`. A
/// leaf may reach beyond `pixels`.
template <class Visit>
class VisibleSquares {
 public:
  VisibleSquares(const Quadtree::Squares& tree, int shift, const Bounds& pixels, Visit visit)
      : tree_(tree), shift_(shift), pixels_(pixels), visit_(std::move(visit)) {}

  void walk() const {
    const int level = tree_.level();
    const Count before = shifted_down(-(Count(1) << (level - 1)), shift_);
    for (int i = 0; i < 4; ++i) {
      descend<Count>(level - 1, tree_.node(level, tree_.root())[i],
                     (i % 2 == 0 ? before : 0) - pixels_.left,
                     (i / 2 == 0 ? before : 0) - pixels_.top);
    }
  }

 private:
  /// Positions are `Count`s only until the squares are small enough for 64 bits.
  template <class Number>
  void descend(int level, Quadtree::Id id, const Number& x, const Number& y) const {
    const int size = std::max(level - shift_, 0);
    const Number side = Number(1) << size;
    if (id == 0 || x >= width_ || y >= height_ || x + side <= 0 || y + side <= 0) return;
    if constexpr (std::is_same_v<Number, Count>) {
      if (size < 60) return descend(level, id, static_cast<int64_t>(x), static_cast<int64_t>(y));
    } else {
      if (size == 0 || level == Quadtree::kLeafLevel) return visit_(level, id, x, y);
    }
    const Number half = side / 2;
    for (int i = 0; i < 4; ++i)
      descend<Number>(level - 1, tree_.node(level, id)[i], x + i % 2 * half, y + i / 2 * half);
  }

  const Quadtree::Squares& tree_;
  int shift_;
  Bounds pixels_;
  Visit visit_;
  int width_ = (pixels_.right - pixels_.left + 1).template convert_to<int>();
  int height_ = (pixels_.bottom - pixels_.top + 1).template convert_to<int>();
};

}  // namespace lifed
