#include "life/views/picture.hpp"

#include <cmath>

#include "life/board/scan.hpp"
#include "life/views/visible_squares.hpp"

namespace lifed {
namespace {

/// Stands in for a share that is too small for a `double`, so that it still counts as life.
constexpr double kLeastShare = std::numeric_limits<double>::min();

/// Adds up, for each pixel of a picture, the share of its cells that are not dead.
class Shares {
 public:
  explicit Shares(const Picture& picture)
      : shift_(picture.shift),
        pixels_(picture.pixels),
        width_(picture.width()),
        shares_(static_cast<size_t>(width_) * picture.height()) {}

  /// Pixel (0, 0) starts at the cell `origin`.
  void add(const Board& board, const Box& area, Point origin) {
    const Wide side = Wide{1} << shift_;
    const Wide left = origin.x + pixels_.left.convert_to<Wide>() * side;
    const Wide top = origin.y + pixels_.top.convert_to<Wide>() * side;
    scan(board, area, [&](const Strip& strip) {
      const auto y = static_cast<int64_t>((strip.y - top) >> shift_);
      for (size_t i = 0; i < strip.bits.size(); ++i)
        add_cells(strip.x + 64 * i - left, y, strip.bits[i]);
    });
  }

  void add(const Quadtree::Squares& tree) {
    const int top_level = std::min(shift_, tree.level() - 1);
    const std::vector<double> squares = shares_of_squares(tree, top_level);
    VisibleSquares(tree, shift_, pixels_, [&](int level, Quadtree::Id id, int64_t x, int64_t y) {
      if (level <= shift_)
        return add_share(x, y,
                         std::max(kLeastShare, std::ldexp(squares[id], 2 * (level - shift_))));
      for (int row = 0; row < Quadtree::kLeafSide; ++row)
        add_cells(Wide{x} << shift_, y + (row >> shift_), tree.leaf(id).front()[row]);
    }).walk();
  }

  std::vector<uint16_t> densities() const {
    std::vector<uint16_t> densities(shares_.size());
    std::ranges::transform(shares_, densities.begin(), [](double share) {
      return static_cast<uint16_t>(std::ceil(share * Picture::kFull));
    });
    return densities;
  }

 private:
  /// Returns the fraction of live cells in each square of `level`, or in each leaf if `level` is
  /// below the leaves.
  static std::vector<double> shares_of_squares(const Quadtree::Squares& tree, int level) {
    std::vector<double> shares(tree.leaves.size() / tree.planes);
    for (Quadtree::Id id = 1; id < shares.size(); ++id) {
      for (const uint16_t row : tree.leaf(id).front()) shares[id] += std::popcount(row);
      shares[id] /= Quadtree::kLeafSide * Quadtree::kLeafSide;
    }
    for (int i = 0; i < level - Quadtree::kLeafLevel; ++i) {
      std::vector<double> above;
      above.reserve(tree.levels[i].size());
      for (const auto& [nw, ne, sw, se] : tree.levels[i])
        above.push_back((shares[nw] + shares[ne] + shares[sw] + shares[se]) / 4);
      shares = std::move(above);
    }
    return shares;
  }

  /// Adds up to 64 cells of pixel row `y`. The first is `offset` cells from the picture's left.
  void add_cells(Wide offset, int64_t y, uint64_t cells) {
    while (cells != 0) {
      const Wide x = (offset + std::countr_zero(cells)) >> shift_;
      const Wide end = ((x + 1) << shift_) - offset;
      const uint64_t later = end >= 64 ? 0 : cells >> end << end;
      add_share(static_cast<int64_t>(x), y, std::popcount(cells ^ later) * share_of_cell_);
      cells = later;
    }
  }

  /// The picture covers the whole pattern, so every pixel with life in it is on the picture.
  void add_share(int64_t x, int64_t y, double share) { shares_[y * width_ + x] += share; }

  int shift_;
  Bounds pixels_;
  int width_;
  std::vector<double> shares_;
  double share_of_cell_ = std::ldexp(1.0, -2 * shift_);
};

}  // namespace

Bounds zoomed_out(const Bounds& pixels, int shift) {
  return {shifted_down(pixels.left, shift), shifted_down(pixels.top, shift),
          shifted_down(pixels.right, shift), shifted_down(pixels.bottom, shift)};
}

Picture picture_of(const World& world, int most, const Budget& budget) {
  const Grid& grid = world.grid();
  const Bounds cells = grid.bounded() ? Bounds::of(grid.box()) : world.bounds();
  if (cells.empty()) return {};
  const Point origin{grid.x.bounded() ? static_cast<int64_t>(grid.x.span().first) : 0,
                     grid.y.bounded() ? static_cast<int64_t>(grid.y.span().first) : 1};
  Picture picture{0,
                  {cells.left - origin.x, cells.top - origin.y, cells.right - origin.x,
                   cells.bottom - origin.y}};
  for (Bounds& pixels = picture.pixels;
       std::max(pixels.right - pixels.left, pixels.bottom - pixels.top) >= most; ++picture.shift) {
    pixels = zoomed_out(pixels, 1);
  }
  if (picture.shift == 0) {
    picture.values.assign_range(rasterize(world, 0, pixels_over(cells, 0), budget).states());
    return picture;
  }
  Shares shares(picture);
  const Box area = cells.within(grid.box());
  const auto add_part = [&](const Board& part) { shares.add(part, area, origin); };
  // A tree's squares line up with the pixels only on the unbounded plane.
  if (grid == Grid()) {
    world.read(area, budget, {.read_board = add_part, .read_tree = [&](const QuadtreePtr& tree) {
                                shares.add(tree->squares());
                              }});
  } else {
    world.for_each_part(area, budget, add_part);
  }
  picture.values = shares.densities();
  return picture;
}

}  // namespace lifed
