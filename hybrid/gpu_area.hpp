#pragma once

#include <vector>

#include "gpu/device.hpp"
#include "life/board/board.hpp"

namespace lifed {

/// The rectangle of a board's regions that the GPU steps, and its mapping to a `gpu::Field`.
///
///      +-------------------------------+  <- the field, in device memory
///      |            margin             |
///      |   +-----------------------+   |  <- the area's own regions
///      |   |          rim          |   |
///      |   |   +---------------+   |   |     margin: 32 of the CPU's cells, written to the
///      |   |   |               |   |   |             device before each round
///      |   |   +---------------+   |   |     rim:    32 of the area's cells, read back after
///      |   |                       |   |             each round for the CPU's regions to see
///      |   +-----------------------+   |
///      |                               |
///      +-------------------------------+
///
/// A side has a margin and a rim only if it is *open*, which means that the CPU steps what lies
/// beyond it. A side at a dead edge of the grid has neither, and nor do the sides of an area that
/// spans a whole wrapping axis, which wraps on the device. Stepping spoils a margin by one cell a
/// generation, so a round of an open area lasts at most 32 generations.
///
/// `gpu::Shape` shows how a field is laid out in memory.
class GpuArea {
 public:
  /// `regions` holds region positions, not cells.
  GpuArea(const Grid& grid, const Box& regions);

  const Box& regions() const { return regions_; }
  /// Whether any side borders on regions that the CPU steps.
  bool open() const { return !rims_.empty(); }
  const gpu::Shape& shape() const { return shape_; }
  double cells() const { return static_cast<double>(shape_.width) * shape_.height; }
  /// The cost, in cells moved between host and device, of one round's margins and rims.
  double rim_cells() const;
  /// The device memory that stepping this area needs.
  double bytes() const;

  /// Makes a field, margins included, and fills it from `board`.
  gpu::Field upload(gpu::Device& device, const Board& board) const;
  void write_margins(gpu::Device& device, const gpu::Field& field, const Board& board) const;

  /// The population and bounding box of the area's own cells, counted on the device.
  struct Survey {
    uint64_t population = 0;
    Box box;
  };
  Survey survey(gpu::Device& device, const gpu::Field& field) const;

  // The device does not detect periods, so every region that is read from it is marked as changing
  // everywhere.
  using Regions = std::vector<std::pair<Point, RegionPtr>>;
  /// Reads the regions along the open sides. Each holds only its cells that are in a rim.
  Regions read_rims(gpu::Device& device, const gpu::Field& field) const;
  /// Reads the regions that are in this GPU area and overlap `area`, and puts them on `board`.
  void download(gpu::Device& device, const gpu::Field& field, const Box& area, Board& board) const;

 private:
  /// Converts from the grid's addresses to the field's coordinates. `cells_of` is the inverse.
  gpu::Rect rect_of(const Box& cells) const;
  Box cells_of(const gpu::Rect& rect) const;
  /// Copies the board's cells under a rectangle of the field into a sheet.
  gpu::Sheet draw(const Board& board, const gpu::Rect& rect) const;
  RegionPtr region_from(std::span<const gpu::Sheet> sheets, Point position) const;

  Grid grid_;
  Box regions_;
  Box own_;    ///< The cells of `regions_`.
  Box field_;  ///< `own_` with its margins. The margins' addresses are not wrapped.
  gpu::Shape shape_;
  std::vector<gpu::Rect> margins_;
  std::vector<gpu::Rect> rims_;
};

}  // namespace lifed
