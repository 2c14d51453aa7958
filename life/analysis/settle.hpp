#pragma once

#include "life/analysis/object.hpp"

namespace lifed {

/// How many generations pass before only periodic and escaping objects are left; on a bounded grid,
/// before the whole board repeats. Empty if that is more than `limit`, or cannot be proved.
std::optional<uint64_t> time_to_settle(const Board& board, uint64_t limit, const Budget& budget);

/// A settled board's objects, by apgcode, the commonest first. Throws a `pattern` refusal if it has
/// not settled.
std::vector<std::pair<std::string, uint64_t>> census(const Board& board, const Budget& budget);

}  // namespace lifed
