#pragma once

#include <vector>

#include "gpu/device.hpp"
#include "life/board/board.hpp"

namespace lifed {

/// The rectangle of regions that the GPU steps, and how it maps to a field.
///
/// A side that meets the grid's own edge is dead, or wraps on the device. Any other is *open*:
/// there the field has a margin, which takes the rims of the CPU's regions before each round.
class GpuArea {
 public:
  /// `regions` holds region positions, not cells.
  GpuArea(const Grid& grid, const Box& regions);

  const Box& regions() const { return regions_; }
  bool open() const { return !rims_.empty(); }
  const gpu::Shape& shape() const { return shape_; }
  double cells() const { return static_cast<double>(shape_.width) * shape_.height; }
  /// How many cells cross between host and device in each round.
  double rim_cells() const;
  /// The device memory that stepping it needs.
  double bytes() const;

  /// A field with the cells of `board`.
  gpu::Field upload(gpu::Device& device, const Board& board) const;
  void write_margins(gpu::Device& device, const gpu::Field& field, const Board& board) const;

  struct Survey {
    uint64_t population = 0;
    Box box;
  };
  Survey survey(gpu::Device& device, const gpu::Field& field) const;

  // The regions that these give count as changing everywhere, since the device proves no periods.
  using Regions = std::vector<std::pair<Point, RegionPtr>>;
  /// The regions along the open sides, with only the cells that a neighbour can see.
  Regions read_rims(gpu::Device& device, const gpu::Field& field) const;
  /// Replaces those of a board's regions that are in the territory and overlap `area`.
  void download(gpu::Device& device, const gpu::Field& field, const Box& area, Board& board) const;

 private:
  gpu::Rect rect_of(const Box& cells) const;
  Box cells_of(const gpu::Rect& rect) const;
  gpu::Sheet draw(const Board& board, const gpu::Rect& rect) const;
  RegionPtr region_from(std::span<const gpu::Sheet> sheets, Point position) const;

  Grid grid_;
  Box regions_;
  Box own_;    ///< The cells of those regions.
  Box field_;  ///< And the margins, whose addresses are not wrapped.
  gpu::Shape shape_;
  std::vector<gpu::Rect> margins_;
  std::vector<gpu::Rect> rims_;
};

}  // namespace lifed
