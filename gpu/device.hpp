#pragma once

#include <memory>
#include <vector>

#include "gpu/driver.hpp"

namespace lifed::gpu {

/// A rectangle of cells in device memory. Copies share the memory. Any thread may destroy a copy,
/// even after the `Device` has been destroyed.
struct Field {
  Shape shape;
  std::shared_ptr<Block> blocks;
};

/// A rectangle of a field's cells in host memory, at one bit a cell with the leftmost cell lowest.
/// Its rows are padded at both ends to the boundaries of the field's blocks.
class Sheet {
 public:
  explicit Sheet(const Rect& rect) : rect_(rect), words_(pitch() * rect.height()) {}

  const Rect& rect() const { return rect_; }
  /// The column of the field that bit 0 of each row stands for.
  int origin() const { return rect_.first_block() * kBlockCells; }
  /// The number of words in a row.
  size_t pitch() const { return size_t{kBlockCells / 64} * rect_.blocks(); }
  size_t bytes() const { return words_.size() * sizeof(uint64_t); }

  /// The words of row `y`, counted from the top of the field and not of the sheet.
  uint64_t* row(int y) { return &words_[pitch() * (y - rect_.top)]; }
  const uint64_t* row(int y) const { return &words_[pitch() * (y - rect_.top)]; }

 private:
  Rect rect_;
  std::vector<uint64_t> words_;
};

/// The share of a device's stepping, from 0 to 1, that goes to a field's own cells under B3/S23.
/// The rest goes to rows that two strips both step, to lanes beyond the field's edge, and to idle
/// warps. `warps` comes from `Driver::warps`.
double useful_share(const Shape& shape, int warps);

/// Allocates, copies and steps fields through a `Driver`. It is for one thread. Every function
/// passes on the driver's exceptions.
class Device {
 public:
  explicit Device(std::unique_ptr<Driver> driver);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  Driver& driver() { return *driver_; }

  /// Allocates a field, whose cells are undefined until they are written.
  Field make_field(const Shape& shape);
  void write(const Field& field, const Sheet& sheet);
  /// Copies a rectangle of a field to the host. The sheet's bits outside the rectangle are clear.
  Sheet read(const Field& field, const Rect& rect);
  /// Counts the live cells in a rectangle, and finds their bounding box.
  Tally survey(const Field& field, const Rect& rect);

  /// Returns a new field that is `generations` later, and leaves the cells of `field` as they are.
  /// It needs memory for two fields beside `field`.
  Field step(const Field& field, const Rule& rule, int generations);

 private:
  class Pool;

  std::unique_ptr<Driver> driver_;
  std::shared_ptr<Pool> pool_;
};

}  // namespace lifed::gpu
