#include "life/digest.hpp"

#include <array>
#include <vector>

namespace lifed {
namespace {

__extension__ using Sum = unsigned __int128;

/// The largest prime below 2^64.
constexpr uint64_t kPrime = 0 - uint64_t{59};
// Primitive roots, so no two cells of a row or column less than the prime apart weigh the same.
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

/// The weights within a window.
struct Weights {
  std::array<uint64_t, kWindowSide> rows{};
  /// For each byte of a `Row` and each value of it, the sum over its live cells.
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

}  // namespace lifed
