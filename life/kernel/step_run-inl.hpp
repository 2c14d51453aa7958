// Steps a run of rows by one generation. It is included through kernel-inl.hpp.

/// One part of a row, as it is in the next generation.
struct Stepped {
  int y;
  int part;
  bool lower;  ///< Whether it is the lower of the two rows that are stepped together.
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

/// Steps a run of rows in pairs, and hands each part to `emit`, which may store it over the cells
/// that it came from. In this order each part is stored before the next is begun, and few sums
/// leave the registers. That is an eighth faster than stepping whole rows.
template <int kUnroll = 1, class Logic, class Rows, class Emit>
HWY_INLINE void step_run(const Logic& logic, const Rows rows, RowRun run, Emit emit) {
  auto above = read(rows, run.begin - 1);
  auto upper = read(rows, run.begin);
#pragma GCC unroll kUnroll
  for (int y = run.begin; y < run.end; y += 2) {
    const auto lower = read(rows, y + 1);
    decltype(upper) below;
    HWY_UNROLL(2)
    for (int part = 0; part < decltype(upper)::kParts; ++part) {
      const auto shared = logic.share(upper.sums[part], lower.sums[part]);
      emit(Stepped{y, part, false, logic.next(shared, above.sums[part], upper.cells(part))});
      if (part == 0) below = read(rows, y + 2);
      emit(Stepped{y + 1, part, true, logic.next(shared, below.sums[part], lower.cells(part))});
    }
    above = lower;
    upper = below;
  }
}
