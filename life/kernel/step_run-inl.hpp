// Steps rows by one generation. Included once for each instruction set, after the logic and the
// rows.

/// One part of a row, as it is in the next generation.
struct Stepped {
  int y;
  int part;
  bool lower;  ///< Of the two rows that are stepped together.
  Part alive;
  Part changed_ages{};  ///< The cells whose ages differ from two generations earlier.

  HWY_INLINE bool ends_pair() const { return part == kParts - 1 && lower; }

  /// Overwrites the cells of two generations earlier, and returns those that differ from them.
  HWY_INLINE Part replace(Row* rows) const {
    const Part differs = alive ^ part_of(load(rows[y]), part);
    store(alive, rows[y], part);
    return differs | changed_ages;
  }
};

HWY_INLINE RowSum<Part> part_of(const RowSum<WholeRow>& sums, int part) {
  return {part_of(sums.ones, part), part_of(sums.twos, part)};
}

/// Steps a run of rows in pairs, and hands each part to `emit`. In this order each is stored before
/// the next is begun, and few sums leave the registers: that is an eighth faster than whole rows.
template <class Logic, class Emit>
HWY_INLINE void step_run(const Logic& logic, const Row* rows, RowRun run, Emit emit) {
  auto above = sums_of(rows[run.begin - 1]);
  auto upper = sums_of(rows[run.begin]);
  for (int y = run.begin; y < run.end; y += 2) {
    const auto lower = sums_of(rows[y + 1]);
    RowSum<WholeRow> below;
    HWY_UNROLL(2)
    for (int part = 0; part < kParts; ++part) {
      const auto shared = logic.share(part_of(upper, part), part_of(lower, part));
      emit(Stepped{y, part, false,
                   logic.next(shared, part_of(above, part), part_of(load(rows[y]), part))});
      if (part == 0) below = sums_of(rows[y + 2]);
      emit(Stepped{y + 1, part, true,
                   logic.next(shared, part_of(below, part), part_of(load(rows[y + 1]), part))});
    }
    above = lower;
    upper = below;
  }
}
