#pragma once

#include "commands/reply.hpp"
#include "universe/commit.hpp"

// Builds the replies that describe a universe. `lifed run` prints some of them too.

namespace lifed {

/// The reply to `sow`, `reap` and the other edits of cells.
Record edit_record(const Commit& after, const EditResult& result);

/// Updates a record from `edit_record` to describe another stroke of the same batch.
void set_result(Record& edit, const EditResult& result);

/// The reply to `status`.
Record status_record(const std::string& universe, const Commit& commit);

/// The refusal of a tick, extended with the generation that the tick reached.
Refusal stopped_early(const Outcome& outcome);

/// The default `limit` of `settle`, and of `identify`.
inline constexpr uint64_t kSettleLimit = 100'000;
inline constexpr uint64_t kIdentifyLimit = 10'000;

/// How many generations `settle` has to tick, and the fields of its reply other than the generation
/// and the population.
struct Settling {
  uint64_t generations;
  Record record;
};
Settling plan_settling(const World& world, uint64_t limit, const Budget& budget,
                       const ProgressListener& on_progress = {});

Record identify_record(const World& world, uint64_t limit, const Budget& budget,
                       const ProgressListener& on_progress = {});
List census_list(const World& world, const Budget& budget);

}  // namespace lifed
