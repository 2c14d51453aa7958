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
  // The right, middle and left of each row of a batch, from the bottom up. Bit i of a row's `Block`
  // is then i after the right of the row below it.
  constexpr int kBatch = 32;
  WholeRow cells[3 * (kBatch + 2)];
  for (int top = run.begin; top < run.end; top += kBatch) {
    const int bottom = std::min(top + kBatch, run.end);
    for (int y = top - 1; y <= bottom; ++y) {
      WholeRow* three = &cells[3 * (bottom - y)];
      three[0] = right_of(rows[y]);
      three[1] = load(rows[y]);
      three[2] = left_of(rows[y]);
    }
    for (int y = top; y < bottom; y += 2) {
      const WholeRow* block = &cells[3 * (bottom - y - 2)];
      const auto [upper, lower] = logic.next([block](size_t bit) HWY_ATTR {
        return TwoRows{block[bit + 3], block[bit]};
      });
      emit(y, upper, lower);
    }
  }
}
