// Rows for AVX2 and SSE4, as two words of 256 bits: the even columns and the odd columns.

inline constexpr size_t kHalfWords = Row::kWords / 2;
using Tag = hn::CappedTag<uint64_t, kHalfWords>;
using Vector = hn::Vec<Tag>;
inline constexpr size_t kLanes = hn::MaxLanes(Tag());
inline constexpr size_t kVectors = kHalfWords / kLanes;

/// The even or the odd columns of a row: one vector with AVX2, two with SSE or NEON.
struct HalfRow {
  Vector vectors[kVectors];  // std::array would drop the target.
};

struct WholeRow {
  HalfRow even;
  HalfRow odd;
};

/// A row is stepped a *part* at a time, so that the work fits in the registers.
using Part = HalfRow;
inline constexpr int kParts = 2;
HWY_INLINE Part part_of(WholeRow row, int part) { return part == 0 ? row.even : row.odd; }

template <class Make>
HWY_INLINE HalfRow each_vector(Make make) {
  HalfRow half;
  HWY_UNROLL(4)
  for (size_t i = 0; i < kVectors; ++i) half.vectors[i] = make(i);
  return half;
}

HWY_INLINE HalfRow operator&(HalfRow a, HalfRow b) {
  return each_vector([&](size_t i) HWY_ATTR { return hn::And(a.vectors[i], b.vectors[i]); });
}
HWY_INLINE HalfRow operator|(HalfRow a, HalfRow b) {
  return each_vector([&](size_t i) HWY_ATTR { return hn::Or(a.vectors[i], b.vectors[i]); });
}
HWY_INLINE HalfRow operator^(HalfRow a, HalfRow b) {
  return each_vector([&](size_t i) HWY_ATTR { return hn::Xor(a.vectors[i], b.vectors[i]); });
}
HWY_INLINE HalfRow operator~(HalfRow a) {
  return each_vector([&](size_t i) HWY_ATTR { return hn::Not(a.vectors[i]); });
}
HWY_INLINE WholeRow operator&(WholeRow a, WholeRow b) { return {a.even & b.even, a.odd & b.odd}; }
HWY_INLINE WholeRow operator|(WholeRow a, WholeRow b) { return {a.even | b.even, a.odd | b.odd}; }
HWY_INLINE WholeRow operator^(WholeRow a, WholeRow b) { return {a.even ^ b.even, a.odd ^ b.odd}; }
HWY_INLINE WholeRow operator~(WholeRow a) { return {~a.even, ~a.odd}; }

HWY_INLINE HalfRow load_half(const uint64_t* words) {
  return each_vector([&](size_t i) HWY_ATTR { return hn::LoadU(Tag(), words + i * kLanes); });
}
HWY_INLINE WholeRow load(const Row& row) {
  return {load_half(row.words.data()), load_half(row.words.data() + kHalfWords)};
}
HWY_INLINE void store(Part cells, Row& row, int part) {
  for (size_t i = 0; i < kVectors; ++i)
    hn::StoreU(cells.vectors[i], Tag(), row.words.data() + part * kHalfWords + i * kLanes);
}
HWY_INLINE void store(WholeRow cells, Row& row) {
  store(cells.even, row, 0);
  store(cells.odd, row, 1);
}

HWY_INLINE bool any(HalfRow half) {
  Vector all = half.vectors[0];
  for (size_t i = 1; i < kVectors; ++i) all = hn::Or(all, half.vectors[i]);
  return !hn::AllTrue(Tag(), hn::Eq(all, hn::Zero(Tag())));
}
HWY_INLINE bool any(WholeRow row) { return any(row.even | row.odd); }

/// Shifts every word, which moves the cells by eight columns a bit.
HWY_INLINE WholeRow shift_left(WholeRow row, int bits) {
  return {
      each_vector([&](size_t i) HWY_ATTR { return hn::ShiftLeftSame(row.even.vectors[i], bits); }),
      each_vector([&](size_t i) HWY_ATTR { return hn::ShiftLeftSame(row.odd.vectors[i], bits); })};
}
HWY_INLINE WholeRow shift_right(WholeRow row, int bits) {
  return {
      each_vector([&](size_t i) HWY_ATTR { return hn::ShiftRightSame(row.even.vectors[i], bits); }),
      each_vector([&](size_t i) HWY_ATTR { return hn::ShiftRightSame(row.odd.vectors[i], bits); })};
}

/// The first `kCount` lanes of `low`, and the rest of `high`.
template <int kCount>
HWY_INLINE Vector splice(Vector low, Vector high) {
#if HWY_TARGET == HWY_AVX2
  // Highway would keep a mask in a register, and the kernel has none to spare.
  return {_mm256_blend_epi32(high.raw, low.raw, (1 << 2 * kCount) - 1)};
#else
  return hn::IfThenElse(hn::FirstN(Tag(), kCount), low, high);
#endif
}

// An even column's right neighbour is the odd one in the same place. The other two neighbours are a
// word away, and at the end of a half they are also a bit away:
//
//     left_of_even   odd 3 << 1   odd 0    odd 1    odd 2
//     right_of_odd   even 1       even 2   even 3   even 0 >> 1

HWY_INLINE HalfRow left_of_even(const Row& row) {
  HalfRow left = load_half(&row.words[kHalfWords - 1]);
  const Vector wrapped = hn::ShiftLeft<1>(hn::Set(Tag(), row.words.back()));
  left.vectors[0] = splice<1>(wrapped, left.vectors[0]);
  return left;
}
HWY_INLINE HalfRow right_of_odd(const Row& row) {
  HalfRow right = load_half(&row.words[1]);
  const Vector wrapped = hn::ShiftRight<1>(hn::Set(Tag(), row.words.front()));
  Vector& last = right.vectors[kVectors - 1];
  last = splice<kLanes - 1>(last, wrapped);
  return right;
}

/// Returns a row in which each cell is replaced by its neighbour on that side.
HWY_INLINE WholeRow left_of(const Row& row) { return {left_of_even(row), load(row).even}; }
HWY_INLINE WholeRow right_of(const Row& row) { return {load(row).odd, right_of_odd(row)}; }

/// A row that has been read for stepping. Registers are scarce, so its cells are read again.
struct SummedRow {
  static constexpr int kParts = 2;

  HWY_INLINE Part cells(int part) const { return part_of(load(*row), part); }

  RowSum<Part> sums[kParts];
  const Row* row;
};

HWY_INLINE SummedRow read(const Row* rows, int y) {
  const Row& row = rows[y];
  const auto [even, odd] = load(row);
  const auto [left, right] = sum_row(left_of_even(row), even, odd, right_of_odd(row));
  return {{left, right}, &row};
}

/// A run of rows that are all to be stepped. Half rows need no rearranging for that; the class of
/// this name in wide_row-inl.hpp explains the functions.
class DenseRows {
 public:
  static constexpr int kUnroll = 1;

  DenseRows(Row* rows, RowRun run) : first(rows + run.begin), count_(run.end - run.begin) {}

  HWY_INLINE Part get(int y, int part) const { return part_of(load(first[y]), part); }
  HWY_INLINE void set(int y, int part, Part cells) const { store(cells, first[y], part); }

  void rearrange() const {}
  void restore() const {}
  RowRun prepare(int margin) const { return {margin, count_ - margin}; }

  Row* first;

 private:
  int count_;
};

HWY_INLINE SummedRow read(const DenseRows& rows, int y) { return read(rows.first, y); }
