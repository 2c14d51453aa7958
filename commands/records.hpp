#pragma once

#include "commands/reply.hpp"
#include "universe/commit.hpp"

// What replies say of a universe. `lifed run` prints some of them too.

namespace lifed {

/// The reply to `sow` and its like.
Record edit_record(const Commit& after, const EditResult& result);

/// Makes an `edit_record` describe another stroke of the same batch.
void set_result(Record& edit, const EditResult& result);

/// The reply to `status`.
Record status_record(const std::string& universe, const Commit& commit);

/// The refusal of a tick, with the generation that it reached.
Refusal stopped_early(const Outcome& outcome);

inline constexpr uint64_t kSettleLimit = 100'000;
inline constexpr uint64_t kIdentifyLimit = 10'000;

/// How far `settle` has to tick, and what it then says beside the generation and population.
struct Settling {
  uint64_t generations;
  Record record;
};
Settling plan_settling(const World& world, uint64_t limit, const Budget& budget);

Record identify_record(const World& world, uint64_t limit, const Budget& budget);
List census_list(const World& world, const Budget& budget);

}  // namespace lifed
