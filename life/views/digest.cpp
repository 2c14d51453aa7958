#include "life/views/digest.hpp"

#include <array>
#include <vector>

#include "life/quadtree/quadtree.hpp"

namespace lifed {
namespace {

__extension__ using Sum = unsigned __int128;

/// The largest prime below 2^64.
constexpr uint64_t kPrime = 0 - uint64_t{59};
// The bases a and b. Both are primitive roots, so two cells in one row or column have different
// weights unless they are a multiple of kPrime - 1 apart.
constexpr uint64_t kAcross = 0x9e3779b97f4a7c18;
constexpr uint64_t kDown = 0xbf58476d1ce4e5b9;

uint64_t reduce(Sum value) {
  while (value >> 64 != 0) value = (value >> 64) * 59 + static_cast<uint64_t>(value);
  return static_cast<uint64_t>(value >= kPrime ? value - kPrime : value);
}

uint64_t times(uint64_t a, uint64_t b) { return reduce(Sum{a} * b); }

uint64_t power(uint64_t base, Wide exponent) {
  const bool inverse = exponent < 0;
  auto bits = static_cast<uint64_t>(inverse ? exponent + (kPrime - 1) : exponent);
  uint64_t result = 1;
  for (; bits != 0; bits >>= 1, base = times(base, base)) {
    if ((bits & 1) != 0) result = times(result, base);
  }
  return result;
}

/// Tables of the weights a^x and b^y for the columns and rows of a window.
struct Weights {
  std::array<uint64_t, kWindowSide> rows{};
  /// For each byte of a `Row` and each value of that byte, the total weight of its live cells.
  std::array<std::array<uint64_t, 256>, sizeof(Row)> bytes{};

  Weights() {
    for (int i = 0; i < kWindowSide; ++i) {
      rows[i] = power(kDown, i);
      const uint64_t weight = power(kAcross, i);
      const int bit = i / 8;
      auto& sums = bytes[Row::word_of(i) * 8 + bit / 8];
      for (size_t value = 0; value < sums.size(); ++value) {
        if (((value >> (bit % 8)) & 1) != 0) sums[value] = reduce(Sum{sums[value]} + weight);
      }
    }
  }

  uint64_t of(const Row& row) const {
    Sum sum = 0;
    const auto* table = bytes.data();
    for (const uint64_t word : row.words) {
      for (int shift = 0; shift < 64; shift += 8) sum += (*table++)[(word >> shift) & 0xff];
    }
    return reduce(sum);
  }
};

}  // namespace

uint64_t digest(const Board& board) {
  static const Weights weights;
  Sum total = 0;
  board.for_each_region([&](Point position, const Bitmap& cells) {
    Sum sum = 0;
    cells.for_each_row(0, kWindowSide, [&](int y, const Row& row) {
      Sum states = weights.of(row);
      for (int plane = 1; plane < cells.planes(); ++plane)
        states += Sum{weights.of(cells.in_plane(row, plane))} << (plane - 1);
      sum += times(reduce(states), weights.rows[y]);
    });
    const Box region = board.grid().region_box(position);
    total += times(reduce(sum), times(power(kAcross, region.x.first - kRim),
                                      power(kDown, region.y.first - kRim)));
  });
  return reduce(total);
}

namespace {

uint64_t digest(const Quadtree& tree) {
  // Entry k of `across` or `down` is the factor by which a move of 2^k cells multiplies a digest.
  const int top = tree.squares().level();
  std::vector<uint64_t> across{kAcross};
  std::vector<uint64_t> down{kDown};
  while (std::ssize(across) < top) {
    across.push_back(times(across.back(), across.back()));
    down.push_back(times(down.back(), down.back()));
  }
  const auto of_leaf = [](std::span<const Quadtree::Leaf> planes) {
    static const auto weights = [] {
      std::array<uint64_t, 256> all{};
      for (int i = 0; i < 256; ++i) all[i] = times(power(kAcross, i % 16), power(kDown, i / 16));
      return all;
    }();
    Sum sum = 0;
    for (size_t plane = 0; plane < planes.size(); ++plane) {
      for (int y = 0; y < Quadtree::kLeafSide; ++y) {
        for (unsigned bits = planes[plane][y]; bits != 0; bits &= bits - 1) {
          sum += Sum{weights[16 * y + std::countr_zero(bits)]} << (plane == 0 ? 0 : plane - 1);
        }
      }
    }
    return reduce(sum);
  };
  const auto of_node = [&](int level, uint64_t nw, uint64_t ne, uint64_t sw, uint64_t se) {
    const auto row = [&](uint64_t west, uint64_t east) {
      return reduce(Sum{west} + times(east, across[level - 1]));
    };
    return reduce(Sum{row(nw, ne)} + times(row(sw, se), down[level - 1]));
  };
  const uint64_t corner = times(power(times(across.back(), down.back()), -1), kDown);
  return times(tree.fold<uint64_t>(of_leaf, of_node), corner);
}

}  // namespace

uint64_t digest(const World& world, const Budget& budget) {
  Sum sum = 0;
  world.read(world.grid().box(), budget,
             {.read_board = [&](const Board& part) { sum += digest(part); },
              .read_tree = [&](const QuadtreePtr& tree) { sum = digest(*tree); }});
  return reduce(sum);
}

}  // namespace lifed
