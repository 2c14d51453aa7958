#pragma once

#include "server/reply.hpp"

// The replies of the analysis commands, which `lifed run` prints too.

namespace lifed {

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
