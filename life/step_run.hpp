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

template <class Emit>
HWY_INLINE void step_run(const ClauseLogic<WholeRow>& logic, const Row* rows, Run run, Emit emit) {
  const auto next = [&](int y) HWY_ATTR {
    WholeRow cells[9];
    for (int i = 0; i < 3; ++i) {
      const Row& row = rows[y + 1 - i];
      cells[3 * i] = right_of(row);
      cells[3 * i + 1] = load(row);
      cells[3 * i + 2] = left_of(row);
    }
    return logic.next(cells);
  };
  for (int y = run.begin; y < run.end; y += 2) emit(y, next(y), next(y + 1));
}
