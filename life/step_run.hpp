// Steps rows by one generation. Included once for each instruction set, after the logic and the
// rows.

/// Steps a run of rows, and hands each to `emit(y, row, ends_pair)`. A row that is stored before
/// the next is begun leaves its registers free, which makes the loop a tenth faster.
template <class Logic, class Emit>
HWY_INLINE void step_run(const Logic& logic, const Row* rows, RowRun run, Emit emit) {
  auto above = sums_of(rows[run.begin - 1]);
  auto upper = sums_of(rows[run.begin]);
  for (int y = run.begin; y < run.end; y += 2) {
    const auto lower = sums_of(rows[y + 1]);
    const auto shared = logic.share(upper, lower);
    emit(y, logic.next(shared, above, load(rows[y])), false);
    const auto below = sums_of(rows[y + 2]);
    emit(y + 1, logic.next(shared, below, load(rows[y + 1])), true);
    above = lower;
    upper = below;
  }
}

/// Two rows as one word, so that each clause is looked at half as often.
struct TwoRows {
  WholeRow rows[2];
};
HWY_INLINE TwoRows operator&(TwoRows a, TwoRows b) {
  return {a.rows[0] & b.rows[0], a.rows[1] & b.rows[1]};
}
HWY_INLINE TwoRows operator|(TwoRows a, TwoRows b) {
  return {a.rows[0] | b.rows[0], a.rows[1] | b.rows[1]};
}
HWY_INLINE TwoRows operator~(TwoRows a) { return {~a.rows[0], ~a.rows[1]}; }

template <class Emit>
HWY_INLINE void step_run(const ClauseLogic& logic, const Row* rows, RowRun run, Emit emit) {
  TwoRows features[kFeatures];
  for (int y = run.begin; y < run.end; y += 2) {
    for (int i = 0; i < 2; ++i) {
      for_each_part_of_a_row([&](auto part) LIFED_LAMBDA {
        const auto cell = [&](int bit) LIFED_LAMBDA {
          const Row& row = rows[y + i + 1 - bit / 3];
          return (bit % 3 == 0 ? right_of(row) : bit % 3 == 1 ? load(row) : left_of(row)).*part;
        };
        describe(logic.rule, cell, [&](int feature, auto word) LIFED_LAMBDA {
          features[feature].rows[i].*part = word;
        });
      });
    }
    const TwoRows next = logic.next(features);
    emit(y, next.rows[0], false);
    emit(y + 1, next.rows[1], true);
  }
}
