// Rows in 512-bit words, for AVX-512. Highway's vectors are no wider than the target's, so this
// file uses the compiler's. The portable target uses it too, and so every machine tests it.

using Word [[gnu::vector_size(sizeof(Row)), gnu::aligned(8), gnu::may_alias]] = uint64_t;

struct WholeRow {
  Word all;
};

/// A `Part` is what the logic steps at once, which here is a whole row.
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

/// Returns a row in which each cell is replaced by its neighbour on that side.
HWY_INLINE WholeRow left_of(const Row& row) {
  const Word all = load(row).all;
  return {__builtin_shufflevector(all, all << 1, 15, 4, 5, 6, 0, 1, 2, 3)};
}
HWY_INLINE WholeRow right_of(const Row& row) {
  const Word all = load(row).all;
  return {__builtin_shufflevector(all, all >> 1, 4, 5, 6, 7, 1, 2, 3, 8)};
}

/// A row that has been read for stepping. There are enough registers to keep its cells in them.
template <int kCount>
struct SummedRow {
  static constexpr int kParts = kCount;

  HWY_INLINE Part cells(int part) const { return parts[part]; }

  RowSum<Part> sums[kCount];
  Part parts[kCount];
};

HWY_INLINE SummedRow<1> read(const Row* rows, int y) {
  const Row& row = rows[y];
  return {{sum_row(left_of(row), load(row), right_of(row))}, {load(row)}};
}

/// A run of rows, rearranged in place so that it is cheaper to step them all.
///
/// To find the neighbours of a whole row takes four operations. They are halved by folding the run,
/// so that each row of its upper half is paired with the mirror image of one of its lower half:
///
///     before                         folded
///     upper   even  odd              part 0   upper's even  lower's even
///     lower   even  odd              part 1   upper's odd   lower's odd
///
/// One neighbour of each cell is then the same bit of the other part. The lower half is stepped
/// upside down, which a rule that only counts neighbours cannot tell. Folded row 0 holds the run's
/// first and last rows. The two parts grow towards each other, and one spare row of each lies
/// between them, so the run takes two more rows at its end while it is folded.
class DenseRows {
 public:
  /// With two pairs of rows in each turn of the loop, no sums are copied between registers.
  static constexpr int kUnroll = 2;

  DenseRows(Row* rows, RowRun run) : first_(rows + run.begin), count_((run.end - run.begin) / 2) {}

  HWY_INLINE Row& at(int y, int part) const { return part == 0 ? first_[y] : lower(y - 2); }
  HWY_INLINE Part get(int y, int part) const { return load(at(y, part)); }
  HWY_INLINE void set(int y, int part, Part cells) const { store(cells, at(y, part)); }

  HWY_INLINE void rearrange() const {
    for (int y = 0; y < count_; ++y) swap_halves(first_[y], lower(y), at(y, 0), at(y, 1));
  }
  HWY_INLINE void restore() const {
    for (int y = count_ - 1; y >= 0; --y) swap_halves(at(y, 0), at(y, 1), first_[y], lower(y));
    lower(-1) = lower(-2) = {};
  }

  /// Prepares to step all but the outer `margin` rows at each end, and returns the rows to step.
  HWY_INLINE RowRun prepare(int margin) const {
    // At the fold, each half's next row is the other half's last.
    for (int part = 0; part < 2; ++part) {
      const Word last = get(count_ - 1, part).all;
      set(count_, part, {__builtin_shufflevector(last, last, 4, 5, 6, 7, 0, 1, 2, 3)});
    }
    return {margin - (count_ - margin) % 2, count_};
  }

 private:
  HWY_INLINE Row& lower(int y) const { return first_[2 * count_ - 1 - y]; }

  HWY_INLINE static void swap_halves(const Row& a, const Row& b, Row& firsts, Row& seconds) {
    const Word x = load(a).all;
    const Word y = load(b).all;
    store({__builtin_shufflevector(x, y, 0, 1, 2, 3, 8, 9, 10, 11)}, firsts);
    store({__builtin_shufflevector(x, y, 4, 5, 6, 7, 12, 13, 14, 15)}, seconds);
  }

  Row* first_;
  int count_;  ///< The number of folded rows.
};

HWY_INLINE SummedRow<2> read(const DenseRows& rows, int y) {
  const Part even = rows.get(y, 0);
  const Part odd = rows.get(y, 1);
  const Part left_of_even{__builtin_shufflevector(odd.all, odd.all, 3, 0, 1, 2, 7, 4, 5, 6)
                          << Word{1, 0, 0, 0, 1, 0, 0, 0}};
  const Part right_of_odd{__builtin_shufflevector(even.all, even.all, 1, 2, 3, 0, 5, 6, 7, 4) >>
                          Word{0, 0, 0, 1, 0, 0, 0, 1}};
  return {{sum_row(left_of_even, even, odd), sum_row(right_of_odd, even, odd)}, {even, odd}};
}
