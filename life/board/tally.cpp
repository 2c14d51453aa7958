#include "life/board/tally.hpp"

#include "life/base/simd.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "life/board/tally.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace lifed::HWY_NAMESPACE {

using Words [[gnu::vector_size(sizeof(Row))]] = uint64_t;

HWY_INLINE Words load(const Row& row) { return __builtin_bit_cast(Words, row); }

HWY_INLINE uint32_t count_bits(const Words& words) {
  uint32_t count = 0;
  for (int i = 0; i < Row::kWords; ++i) count += __builtin_popcountll(words[i]);
  return count;
}

/// Adds `a` and `b` to `sum`, in each bit position by itself, and sets `carry` to what overflows.
HWY_INLINE void add(Words& carry, Words& sum, const Words& a, const Words& b) {
  carry = (a & b) | ((a ^ b) & sum);
  sum ^= a ^ b;
}

Tally tally(std::span<const Row> rows) {
  Tally total{};
  Words columns{};
  const Row* row = rows.data();
  const Row* const end = row + rows.size();
  // Vectors have no instruction that counts bits, so eight rows at a time are first added up
  // column by column (the Harley-Seal method), and only the carries are counted.
  if (end - row >= 16) {
    Words ones{}, twos{}, fours{};
    for (; end - row >= 8; row += 8) {
      Words carries[7];
      HWY_UNROLL(4)
      for (int i = 0; i < 4; ++i) {
        const Words upper = load(row[2 * i]);
        const Words lower = load(row[2 * i + 1]);
        add(carries[i], ones, upper, lower);
        columns |= upper | lower;
      }
      add(carries[4], twos, carries[0], carries[1]);
      add(carries[5], twos, carries[2], carries[3]);
      add(carries[6], fours, carries[4], carries[5]);
      total.population += 8 * count_bits(carries[6]);
    }
    total.population += count_bits(ones) + 2 * count_bits(twos) + 4 * count_bits(fours);
  }
  for (; row != end; ++row) {
    total.population += count_bits(load(*row));
    columns |= load(*row);
  }
  total.columns = __builtin_bit_cast(Row, columns);
  return total;
}

}  // namespace lifed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lifed {

Tally tally(std::span<const Row> rows) { return LIFED_DISPATCH(tally)(rows); }

}  // namespace lifed
#endif
