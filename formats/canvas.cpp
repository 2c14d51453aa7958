#include "formats/canvas.hpp"

#include <zlib.h>

#include <cmath>
#include <numeric>

#include "life/views/raster.hpp"

namespace lifed {
namespace {

constexpr int kMostCellPixels = 16;
/// Cells that are at least this many pixels wide have a gap between them.
constexpr int kSeparatedCellPixels = 6;

/// The shades of density run evenly from the colour of dead cells to that of live cells. The
/// darkest few are not used, so that a lone glider in a vast picture can still be seen.
constexpr int kBrightestShade = 31;
constexpr int kFaintestShade = 7;

/// The square root makes up for the gamma of a screen, so that light is in proportion to density.
uint8_t shade_of(int density, int greatest) {
  const double brightness = std::sqrt(static_cast<double>(density) / greatest);
  return static_cast<uint8_t>(std::lround(std::lerp(kFaintestShade, kBrightestShade, brightness)));
}

/// The box around all frames, in pixels of 2^shift cells a side.
Bounds view_of(std::span<const PackedPicture> frames, int shift) {
  Bounds view;
  for (const PackedPicture& frame : frames) {
    if (frame.pixels().empty()) continue;
    const Bounds own = zoomed_out(frame.pixels(), shift - frame.shift());
    view = view.empty()
               ? own
               : Bounds{std::min(view.left, own.left), std::min(view.top, own.top),
                        std::max(view.right, own.right), std::max(view.bottom, own.bottom)};
  }
  return view;
}

}  // namespace

PackedPicture::PackedPicture(Picture picture) : outline_{picture.shift, std::move(picture.pixels)} {
  const size_t bytes = std::span(picture.values).size_bytes();
  uLongf size = compressBound(bytes);
  deflated_.resize(size);
  if (compress2(deflated_.data(), &size, reinterpret_cast<const Bytef*>(picture.values.data()),
                bytes, Z_BEST_SPEED) != Z_OK) {
    throw std::bad_alloc();
  }
  deflated_.resize(size);
  deflated_.shrink_to_fit();
}

Picture PackedPicture::picture() const {
  Picture picture = outline_;
  picture.values.resize(static_cast<size_t>(picture.width()) * picture.height());
  uLongf size = std::span(picture.values).size_bytes();
  if (uncompress(reinterpret_cast<Bytef*>(picture.values.data()), &size, deflated_.data(),
                 deflated_.size()) != Z_OK) {
    throw std::bad_alloc();
  }
  return picture;
}

Canvas::Canvas(std::span<const PackedPicture> frames, const Rule& rule, int most) {
  for (const PackedPicture& frame : frames) shift_ = std::max(shift_, frame.shift());
  for (;; ++shift_) {
    view_ = view_of(frames, shift_);
    if (std::max(view_.right - view_.left, view_.bottom - view_.top) < most) break;
  }
  const auto columns = (view_.right - view_.left + 1).convert_to<int>();
  const auto rows = (view_.bottom - view_.top + 1).convert_to<int>();
  margin_ = std::max(columns, rows) + 2 <= most ? 1 : 0;
  columns_ = columns + 2 * margin_;
  rows_ = rows + 2 * margin_;
  scale_ = std::clamp(most / 2 / std::max(columns_, rows_), 1, kMostCellPixels);

  if (shift_ == 0) {
    for (int state = 0; state < rule.states(); ++state)
      palette_.push_back(rule.automaton().colour(state));
    colour_of_value_.resize(rule.states());
    std::ranges::iota(colour_of_value_, 0);
    return;
  }
  for (int shade = 0; shade <= kBrightestShade; ++shade)
    palette_.push_back(blend(kDeadColour, kLiveColour, shade, kBrightestShade));
  // The densest pixel of all frames is the brightest, so that a sparse pattern is not dim.
  uint16_t greatest = 0;
  for (const PackedPicture& frame : frames)
    greatest = std::max(greatest, std::ranges::max(values_in_view(frame)));
  colour_of_value_ = {0};
  for (int density = 1; density <= greatest; ++density)
    colour_of_value_.push_back(shade_of(density, greatest));
}

std::vector<uint16_t> Canvas::values_in_view(const PackedPicture& frame) const {
  const Picture picture = frame.picture();
  const int zoom = shift_ - picture.shift;
  const auto places = [&](const Count& first, int count, const Count& origin) {
    std::vector<int> pixels(count);
    for (int i = 0; i < count; ++i)
      pixels[i] = (shifted_down(first + i, zoom) - origin).convert_to<int>() + margin_;
    return pixels;
  };
  const bool states_to_densities = picture.shift == 0 && shift_ > 0;
  const std::vector<int> columns = places(picture.pixels.left, picture.width(), view_.left);
  std::vector<uint64_t> sums(static_cast<size_t>(columns_) * rows_);
  const uint16_t* next = picture.values.data();
  for (const int y : places(picture.pixels.top, picture.height(), view_.top)) {
    for (const int x : columns) {
      const uint16_t value = *next++;
      sums[y * columns_ + x] += states_to_densities && value != 0 ? Picture::kFull : value;
    }
  }
  // Each value is the mean of 4^zoom of the frame's values, rounded up.
  std::vector<uint16_t> values(sums.size());
  std::ranges::transform(sums, values.begin(), [bits = std::min(2 * zoom, 63)](uint64_t sum) {
    return static_cast<uint16_t>(sum == 0 ? 0 : ((sum - 1) >> bits) + 1);
  });
  return values;
}

std::vector<uint8_t> Canvas::draw(const PackedPicture& frame) const {
  const std::vector<uint16_t> values = values_in_view(frame);
  const int filled = scale_ >= kSeparatedCellPixels ? scale_ - 1 : scale_;
  std::vector<uint8_t> image(static_cast<size_t>(width()) * height());
  const uint16_t* next = values.data();
  for (int top = 0; top < height(); top += scale_) {
    for (int left = 0; left < width(); left += scale_) {
      const uint8_t colour = colour_of_value_[*next++];
      for (int y = top; colour != 0 && y < top + filled; ++y)
        std::fill_n(&image[y * width() + left], filled, colour);
    }
  }
  return image;
}

}  // namespace lifed
