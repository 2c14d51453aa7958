// Steps rows by one generation. Included once for each instruction set, after the logic and the
// rows.

/// Steps a run of rows, and hands each pair to `emit(y, upper, lower)`.
template <class Logic, class Emit>
HWY_INLINE void step_run(const Logic& logic, const Row* rows, Run run, Emit emit) {
  auto above = sums_of(rows[run.begin - 1]);
  auto upper = sums_of(rows[run.begin]);
  for (int y = run.begin; y < run.end; y += 2) {
    const auto lower = sums_of(rows[y + 1]);
    const auto shared = logic.share(upper, lower);
    const WholeRow first = logic.next(shared, above, load(rows[y]));
    const auto below = sums_of(rows[y + 2]);
    emit(y, first, logic.next(shared, below, load(rows[y + 1])));
    above = lower;
    upper = below;
  }
}

/// Two rows as one word, so that each clause is looked at half as often.
struct TwoRows {
  WholeRow upper;
  WholeRow lower;
};
HWY_INLINE TwoRows operator&(TwoRows a, TwoRows b) {
  return {a.upper & b.upper, a.lower & b.lower};
}
HWY_INLINE TwoRows operator|(TwoRows a, TwoRows b) {
  return {a.upper | b.upper, a.lower | b.lower};
}
HWY_INLINE TwoRows operator^(TwoRows a, TwoRows b) {
  return {a.upper ^ b.upper, a.lower ^ b.lower};
}
HWY_INLINE TwoRows operator~(TwoRows a) { return {~a.upper, ~a.lower}; }

template <class Emit>
HWY_INLINE void step_run(const ClauseLogic& logic, const Row* rows, Run run, Emit emit) {
  // Four rows of right, middle and left, from the bottom up. Bit i of a `Block` is then at i for
  // the lower of the two middle rows, and at i + 3 for the upper.
  WholeRow cells[12];
  const auto fill = [&cells](int i, const Row& row) HWY_ATTR {
    cells[3 * i] = right_of(row);
    cells[3 * i + 1] = load(row);
    cells[3 * i + 2] = left_of(row);
  };
  for (int y = run.begin; y < run.end; y += 2) {
    HWY_UNROLL(4)
    for (int i = 0; i < 4; ++i) fill(i, rows[y + 2 - i]);
    const auto [upper, lower] = logic.next([&cells](size_t bit) HWY_ATTR {
      return TwoRows{cells[bit + 3], cells[bit]};
    });
    emit(y, upper, lower);
  }
}
