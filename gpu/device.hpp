#pragma once

#include <memory>
#include <vector>

#include "gpu/driver.hpp"

namespace lifed::gpu {

/// Cells in device memory. Copies share it, and any thread may drop one, even after the device.
struct Field {
  Shape shape;
  std::shared_ptr<Block> blocks;
};

/// A rectangle of a field, on the host, in plain order. Its rows start and end with the field's
/// blocks.
class Sheet {
 public:
  explicit Sheet(const Rect& rect) : rect_(rect), words_(pitch() * rect.height()) {}

  const Rect& rect() const { return rect_; }
  /// The field's column for bit 0 of a row.
  int origin() const { return rect_.first_block() * kBlockCells; }
  /// The words in a row.
  size_t pitch() const { return size_t{kBlockCells / 64} * rect_.blocks(); }
  size_t bytes() const { return words_.size() * sizeof(uint64_t); }

  /// `y` is the field's.
  uint64_t* row(int y) { return &words_[pitch() * (y - rect_.top)]; }
  const uint64_t* row(int y) const { return &words_[pitch() * (y - rect_.top)]; }

 private:
  Rect rect_;
  std::vector<uint64_t> words_;
};

/// The share of a device's stepping, from 0 to 1, that goes to a field's own cells under B3/S23.
/// The rest goes to rows that two strips both step, to lanes beyond the field's edge, and to idle
/// warps. `warps` is as `Driver::warps`.
double useful_share(const Shape& shape, int warps);

/// Steps fields. One thread uses it. Every function throws what the driver does.
class Device {
 public:
  explicit Device(std::unique_ptr<Driver> driver);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  Driver& driver() { return *driver_; }

  /// Its cells are undefined until they are written.
  Field make_field(const Shape& shape);
  void write(const Field& field, const Sheet& sheet);
  /// Bits outside the rectangle are clear.
  Sheet read(const Field& field, const Rect& rect);
  Tally survey(const Field& field, const Rect& rect);

  /// A new field; the cells of the old one are untouched. Takes the memory of two more.
  Field step(const Field& field, const Rule& rule, int generations);

 private:
  class Pool;

  std::unique_ptr<Driver> driver_;
  std::shared_ptr<Pool> pool_;
};

}  // namespace lifed::gpu
