#pragma once

#include "life/analysis/object.hpp"

// Finds when a pattern settles, and counts the objects that it leaves.

namespace lifed {

/// Returns how many generations pass before only periodic and escaping objects are left. On a
/// bounded grid, it returns how many pass before the whole board enters a cycle. Returns nothing if
/// that takes more than `limit` generations, or cannot be proved.
std::optional<uint64_t> time_to_settle(const Board& board, uint64_t limit, const Budget& budget,
                                       const ProgressListener& on_progress = {});

/// Counts a settled board's objects by apgcode, the commonest first. Throws a `pattern` refusal if
/// the board has not settled.
std::vector<std::pair<std::string, uint64_t>> census(const Board& board, const Budget& budget);

}  // namespace lifed
