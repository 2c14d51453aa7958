#include "formats/images.hpp"

#include <gif_lib.h>
#include <png.h>

#include <stdexcept>

namespace lifed {
namespace {

constexpr int kFrameCentiseconds = 8;

}  // namespace

std::string write_png(const PackedPicture& frame, const Rule& rule) {
  const Canvas canvas({&frame, 1}, rule, kPngSide);
  const std::vector<uint8_t> pixels = canvas.draw(frame);
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = canvas.width();
  image.height = canvas.height();
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = canvas.palette().size();
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0,
                                canvas.palette().data()) == 0) {
    throw std::runtime_error(std::string("cannot make a PNG: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

std::string write_gif(std::span<const PackedPicture> frames, const Rule& rule) {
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

  const Canvas canvas(frames, rule, kGifSide);
  std::vector<GifColorType> palette;
  for (const auto [red, green, blue] : canvas.palette()) palette.push_back({red, green, blue});
  const int bits = GifBitSize(static_cast<int>(palette.size()));
  palette.resize(1U << bits);
  const ColorMapObject colours{1 << bits, bits, false, palette.data()};
  EGifSetGifVersion(gif.get(), true);
  check(EGifPutScreenDesc(gif.get(), canvas.width(), canvas.height(), 8, 0, &colours));
  check(EGifPutExtensionLeader(gif.get(), APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(gif.get(), 11, "NETSCAPE2.0"));
  check(EGifPutExtensionBlock(gif.get(), 3, "\1\0\0"));  // Loops for ever.
  check(EGifPutExtensionTrailer(gif.get()));
  for (const PackedPicture& frame : frames) {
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
