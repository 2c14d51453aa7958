// A `Row` in one 512-bit word, for AVX-512. Highway's vectors are no wider than the target's, so
// this is written with the compiler's. The portable target uses it too, and so every machine tests
// it. Included once for each instruction set, after rule_logic.hpp.

using Word [[gnu::vector_size(sizeof(Row)), gnu::aligned(8), gnu::may_alias]] = uint64_t;

struct WholeRow {
  Word all;
};

/// A row is stepped in one part.
using Part = WholeRow;
inline constexpr int kParts = 1;
HWY_INLINE Part part_of(WholeRow row, int /*part*/) { return row; }

HWY_INLINE WholeRow operator&(WholeRow a, WholeRow b) { return {a.all & b.all}; }
HWY_INLINE WholeRow operator|(WholeRow a, WholeRow b) { return {a.all | b.all}; }
HWY_INLINE WholeRow operator^(WholeRow a, WholeRow b) { return {a.all ^ b.all}; }
HWY_INLINE WholeRow operator~(WholeRow a) { return {~a.all}; }

HWY_INLINE WholeRow load(const Row& row) { return {*reinterpret_cast<const Word*>(&row)}; }
HWY_INLINE void store(WholeRow cells, Row& row, int /*part*/ = 0) {
  *reinterpret_cast<Word*>(&row) = cells.all;
}

HWY_INLINE bool any(WholeRow row) {
  Row stored;
  store(row, stored);
#if HWY_TARGET <= HWY_AVX3
  const hn::ScalableTag<uint64_t> tag;
  return !hn::AllTrue(tag, hn::Eq(hn::LoadU(tag, stored.words.data()), hn::Zero(tag)));
#else
  return stored.any();
#endif
}

/// Shifts every word, which moves the cells by eight columns a bit.
HWY_INLINE WholeRow shift_left(WholeRow row, int bits) { return {row.all << bits}; }
HWY_INLINE WholeRow shift_right(WholeRow row, int bits) { return {row.all >> bits}; }

/// Each cell's neighbour on that side, in the cell's own place.
HWY_INLINE WholeRow left_of(const Row& row) {
  const Word all = load(row).all;
  return {__builtin_shufflevector(all, all << 1, 15, 4, 5, 6, 0, 1, 2, 3)};
}
HWY_INLINE WholeRow right_of(const Row& row) {
  const Word all = load(row).all;
  return {__builtin_shufflevector(all, all >> 1, 4, 5, 6, 7, 1, 2, 3, 8)};
}

HWY_INLINE RowSum<WholeRow> sums_of(const Row& row) {
  return sum_row(left_of(row), load(row), right_of(row));
}
