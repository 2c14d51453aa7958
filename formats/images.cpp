#include "formats/images.hpp"

#include <gif_lib.h>
#include <png.h>

#include <stdexcept>

namespace lifed {
namespace {

constexpr int kMostCellPixels = 16;
constexpr int kFrameCentiseconds = 8;

/// A dark ground, green for life, and from yellow to dark red for dying.
std::array<GifColorType, 256> palette_for(int states) {
  std::array<GifColorType, 256> colours{{{16, 20, 24}, {110, 231, 120}}};
  for (int state = 2; state < states; ++state) {
    const auto fade = [&](int from, int to) {
      return static_cast<GifByteType>(from + (to - from) * (state - 2) / std::max(1, states - 3));
    };
    colours[state] = {fade(240, 110), fade(190, 30), fade(70, 50)};
  }
  return colours;
}

/// One view for some sketches, with a pixel of margin.
class Canvas {
 public:
  Canvas(std::span<const Sketch> sketches, int most) {
    for (const Sketch& sketch : sketches) shift_ = std::max(shift_, sketch.shift);
    for (;; ++shift_) {
      view_ = view_of(sketches);
      if (std::max(view_.right - view_.left, view_.bottom - view_.top) < most) break;
    }
    columns_ = (view_.right - view_.left + 3).convert_to<int>();
    rows_ = (view_.bottom - view_.top + 3).convert_to<int>();
    scale_ = std::clamp(most / 2 / std::max(columns_, rows_), 1, kMostCellPixels);
  }

  int width() const { return columns_ * scale_; }
  int height() const { return rows_ * scale_; }

  std::vector<uint8_t> draw(const Sketch& sketch) const {
    const auto places = [&](const Count& first, int count, const Count& origin) {
      std::vector<int> pixels(count);
      for (int i = 0; i < count; ++i) {
        pixels[i] = scale_ *
                    (shifted_down(first + i, shift_ - sketch.shift) - origin + 1).convert_to<int>();
      }
      return pixels;
    };
    std::vector<uint8_t> image(static_cast<size_t>(width()) * height());
    const std::vector<int> columns = places(sketch.pixels.left, sketch.width(), view_.left);
    const int filled = scale_ >= 6 ? scale_ - 1 : scale_;
    const std::vector<uint8_t> states = sketch.states();
    const uint8_t* next = states.data();
    for (const int top : places(sketch.pixels.top, sketch.height(), view_.top)) {
      for (const int left : columns) {
        const uint8_t state = *next++;
        for (int y = top; state != 0 && y < top + filled; ++y)
          std::fill_n(&image[y * width() + left], filled, state);
      }
    }
    return image;
  }

 private:
  Bounds view_of(std::span<const Sketch> sketches) const {
    Bounds view;
    for (const auto& [shift, pixels, planes, bits] : sketches) {
      if (pixels.empty()) continue;
      const int more = shift_ - shift;
      const Bounds own{shifted_down(pixels.left, more), shifted_down(pixels.top, more),
                       shifted_down(pixels.right, more), shifted_down(pixels.bottom, more)};
      view = view.empty()
                 ? own
                 : Bounds{std::min(view.left, own.left), std::min(view.top, own.top),
                          std::max(view.right, own.right), std::max(view.bottom, own.bottom)};
    }
    return view;
  }

  int shift_ = 0;
  Bounds view_;
  int columns_ = 0;
  int rows_ = 0;
  int scale_ = 1;
};

}  // namespace

std::string write_png(const Sketch& picture, int states) {
  const Canvas canvas({&picture, 1}, kPngSide);
  const std::vector<uint8_t> pixels = canvas.draw(picture);
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = canvas.width();
  image.height = canvas.height();
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = states;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0,
                                palette_for(states).data()) == 0) {
    throw std::runtime_error(std::string("cannot make a PNG: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

std::string write_gif(std::span<const Sketch> frames, int states) {
  std::string bytes;
  const auto append = [](GifFileType* file, const GifByteType* data, int size) {
    static_cast<std::string*>(file->UserData)->append(data, data + size);
    return size;
  };
  const auto close = [](GifFileType* file) { EGifCloseFile(file, nullptr); };
  std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&bytes, append, nullptr));
  if (!gif) throw std::bad_alloc();
  const auto check = [&gif](int status) {
    if (status != GIF_OK)
      throw std::runtime_error("cannot make a GIF: error " + std::to_string(gif->Error));
  };

  const Canvas canvas(frames, kGifSide);
  auto palette = palette_for(states);
  const int bits = GifBitSize(states);
  const ColorMapObject colours{1 << bits, bits, false, palette.data()};
  EGifSetGifVersion(gif.get(), true);
  check(EGifPutScreenDesc(gif.get(), canvas.width(), canvas.height(), 8, 0, &colours));
  check(EGifPutExtensionLeader(gif.get(), APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(gif.get(), 11, "NETSCAPE2.0"));
  check(EGifPutExtensionBlock(gif.get(), 3, "\1\0\0"));  // Loops for ever.
  check(EGifPutExtensionTrailer(gif.get()));
  for (const Sketch& frame : frames) {
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, kFrameCentiseconds,
                                       NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> encoded{};
    EGifGCBToExtension(&control, encoded.data());
    check(EGifPutExtension(gif.get(), GRAPHICS_EXT_FUNC_CODE, encoded.size(), encoded.data()));
    check(EGifPutImageDesc(gif.get(), 0, 0, canvas.width(), canvas.height(), false, nullptr));
    std::vector<uint8_t> pixels = canvas.draw(frame);
    check(EGifPutLine(gif.get(), pixels.data(), static_cast<int>(pixels.size())));
  }
  gif.reset();
  return bytes;
}

}  // namespace lifed
