#pragma once

#include <span>

#include "life/views/picture.hpp"

namespace lifed {

/// A picture that is kept deflated, because an animation has up to thousands of them.
class PackedPicture {
 public:
  explicit PackedPicture(Picture picture);

  int shift() const { return outline_.shift; }
  const Bounds& pixels() const { return outline_.pixels; }
  size_t bytes() const { return deflated_.size(); }
  Picture picture() const;

 private:
  Picture outline_;  ///< The picture without its values.
  std::vector<uint8_t> deflated_;
};

/// Draws frames of a universe as palette images, all with the same view, scale and palette.
///
/// If each cell can have a pixel, cells are coloured by state, and a small pattern is enlarged to
/// about half of the largest size allowed. Otherwise pixels are shaded by density. There is a
/// margin of one cell or pixel if there is room for it.
class Canvas {
 public:
  /// The canvas has at most `most` pixels a side. The rule gives the states their colours.
  Canvas(std::span<const PackedPicture> frames, const Rule& rule, int most);

  int width() const { return columns_ * scale_; }
  int height() const { return rows_ * scale_; }
  const std::vector<Colour>& palette() const { return palette_; }

  /// Returns an index into the palette for each pixel, row by row.
  std::vector<uint8_t> draw(const PackedPicture& frame) const;

 private:
  /// Resamples a frame to the canvas's shift, and returns its values over the view and the margin.
  std::vector<uint16_t> values_in_view(const PackedPicture& frame) const;

  int shift_ = 0;  ///< Each value covers a square of 2^shift_ cells a side.
  Bounds view_;
  int margin_ = 0;
  int columns_ = 0;
  int rows_ = 0;
  int scale_ = 1;  ///< Each value is drawn this many pixels wide.
  std::vector<Colour> palette_;
  std::vector<uint8_t> colour_of_value_;
};

}  // namespace lifed
