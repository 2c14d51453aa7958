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

Tally tally(std::span<const Row> rows) {
  using Words [[gnu::vector_size(sizeof(Row)), gnu::aligned(8), gnu::may_alias]] = uint64_t;
  Tally sum{};
  Words columns{};
  for (const Row& row : rows) {
    for (const uint64_t word : row.words) sum.population += __builtin_popcountll(word);
    columns |= *reinterpret_cast<const Words*>(&row);
  }
  *reinterpret_cast<Words*>(&sum.columns) = columns;
  return sum;
}

}  // namespace lifed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lifed {

Tally tally(std::span<const Row> rows) { return LIFED_DISPATCH(tally)(rows); }

}  // namespace lifed
#endif
