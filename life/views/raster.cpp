#include "life/views/raster.hpp"

#include "life/base/bits.hpp"
#include "life/views/visible_squares.hpp"

namespace lifed {
namespace {

/// Shrinks a row of pixels: bit i of the result is the OR of the i-th group of 2^`shift` bits.
uint64_t downsample_bits(uint64_t bits, int shift) {
  if (shift >= 6) return bits != 0 ? 1 : 0;
  for (; shift > 0; --shift) {
    bits = (bits | bits >> 1) & 0x5555555555555555;
    bits = (bits | bits >> 1) & 0x3333333333333333;
    bits = (bits | bits >> 2) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits >> 4) & 0x00ff00ff00ff00ff;
    bits = (bits | bits >> 8) & 0x0000ffff0000ffff;
    bits = (bits | bits >> 16) & 0x00000000ffffffff;
  }
  return bits;
}

/// Draws boards and quadtrees on a raster. Its pixel positions count from the raster's top-left.
class RasterWriter {
 public:
  explicit RasterWriter(Raster& out)
      : out_(out), width_(out.width()), height_(out.height()), words_((width_ + 63) / 64) {
    out.bits.resize(static_cast<size_t>(words_) * height_ * out.planes);
  }

  void draw(const Board& board, const Box& area) {
    // At any larger shift, all 64-bit addresses still fall in the same four pixels.
    const int shift = std::min(out_.shift, 100);
    const auto left = out_.pixels.left.convert_to<Wide>();
    const auto top = out_.pixels.top.convert_to<Wide>();
    for (const Point position : board.regions_in(area)) {
      const Bitmap& cells = board.cells(position);
      const Box region = board.grid().region_box(position);
      const Wide x = region.x.first - kRim;
      const Wide y = region.y.first - kRim - 1;
      const auto put_row = [&](int plane, Wide row, const Row& stored) {
        const PlainRow plain = stored.to_plain();
        for (auto offset = -static_cast<int64_t>(x & 63); offset < kWindowSide; offset += 64) {
          put(plane, static_cast<int64_t>(((x + offset) >> shift) - left),
              static_cast<int64_t>(row - top), downsample_bits(word_at(plain, offset), shift));
        }
      };
      if (shift == 0) {
        cells.for_each_row(0, kWindowSide, [&](int row, const Row& stored) {
          if (y + row < top || y + row >= top + height_) return;
          for (int plane = 0; plane < out_.planes; ++plane)
            put_row(plane, y + row, cells.in_plane(stored, plane));
        });
      } else if (!cells.empty()) {
        merge_rows(cells, y, shift, [&](Wide row, const Row& all) { put_row(0, row, all); });
      }
    }
  }

  void draw(const Quadtree::Squares& tree) {
    const auto draw_square = [&](int level, Quadtree::Id id, int64_t x, int64_t y) {
      level <= out_.shift ? put(0, x, y, 1) : draw_leaf(tree.leaf(id), x, y);
    };
    VisibleSquares(tree, out_.shift, out_.pixels, draw_square).walk();
  }

 private:
  /// Calls `visit(y, row)` for each row of pixels that has life, where `row` is the OR of the rows
  /// of cells under it.
  static void merge_rows(const Bitmap& cells, Wide top, int shift, const auto& visit) {
    const RowSet& live = cells.live_rows();
    const Wide first = (top + live.first()) >> shift;
    const Wide last = (top + live.last()) >> shift;
    if (first == last) return visit(first, cells.live_columns());
    const Row* next = cells.rows().data();
    for (Wide row = first; row <= last; ++row) {
      const auto below = static_cast<int>(std::min<Wide>(((row + 1) << shift) - top, kWindowSide));
      const Row* end = cells.rows().data() + live.rank(below);
      if (next == end) continue;
      Row all{};
      for (; next != end; ++next) all = all | *next;
      visit(row, all);
    }
  }

  void draw_leaf(std::span<const Quadtree::Leaf> planes, int64_t x, int64_t y) {
    for (int plane = 0; plane < out_.planes; ++plane) {
      for (int row = 0; row < Quadtree::kLeafSide; ++row)
        put(plane, x, y + (row >> out_.shift), downsample_bits(planes[plane][row], out_.shift));
    }
  }

  /// Sets the pixels in `bits` from (x, y) rightwards, clipped to the raster.
  void put(int plane, int64_t x, int64_t y, uint64_t bits) {
    if (bits == 0 || y < 0 || y >= height_ || x <= -64 || x >= width_) return;
    if (x < 0) bits >>= -std::exchange(x, 0);
    if (width_ - x < 64) bits &= (uint64_t{1} << (width_ - x)) - 1;
    uint64_t* word = &out_.bits[(plane * int64_t{height_} + y) * words_ + x / 64];
    word[0] |= bits << (x % 64);
    if (const uint64_t rest = bits >> 1 >> (63 - x % 64)) word[1] |= rest;
  }

  Raster& out_;
  int width_;
  int height_;
  int words_;
};

}  // namespace

std::vector<uint8_t> Raster::states() const {
  const size_t columns = width();
  const size_t rows = height();
  std::vector<uint8_t> all;
  all.reserve(columns * rows);
  for (size_t y = 0; y < rows; ++y) {
    for (size_t x = 0; x < columns; ++x) {
      all.push_back(state_from(planes, [&](int plane) {
        return (bits[(plane * rows + y) * ((columns + 63) / 64) + x / 64] >> (x % 64) & 1) != 0;
      }));
    }
  }
  return all;
}

Count shifted_down(const Count& number, int shift) {
  return number >= 0 ? number >> shift : -1 - ((-1 - number) >> shift);
}

Bounds pixels_over(const Bounds& cells, int shift) {
  return {shifted_down(cells.left, shift), shifted_down(cells.top - 1, shift),
          shifted_down(cells.right, shift), shifted_down(cells.bottom - 1, shift)};
}

Bounds cells_under(const Bounds& pixels, int shift) {
  const Count side = Count(1) << shift;
  return {pixels.left * side, pixels.top * side + 1, (pixels.right + 1) * side - 1,
          (pixels.bottom + 1) * side};
}

Raster rasterize(const World& world, int shift, const Bounds& pixels, const Budget& budget) {
  Raster out{shift, pixels, shift == 0 ? world.rule().planes() : 1};
  RasterWriter writer(out);
  const Box area = cells_under(pixels, shift).within(world.grid().box());
  const auto draw_part = [&](const Board& part) {
    if (!area.empty()) writer.draw(part, area);
  };
  world.read(area, budget, {.read_board = draw_part, .read_tree = [&](const QuadtreePtr& tree) {
                              writer.draw(tree->squares());
                            }});
  return out;
}

}  // namespace lifed
