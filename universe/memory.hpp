#pragma once

#include "universe/state.hpp"

// How much of `--memory` one universe may use.

namespace lifed {

/// The most memory that the universe's cells may take.
size_t allowance_of(const UniverseState& universe);

/// The same as a budget, for a long edit. What the edit uses counts against other universes for as
/// long as the budget lasts, and the edit is refused once `stop` is set.
Budget budget_for_edit(const UniversePtr& universe, std::shared_ptr<const std::atomic<bool>> stop);

}  // namespace lifed
