#pragma once

#include "universe/state.hpp"

// How much of `--memory` one universe may use.

namespace lifed {

/// The most memory that the universe's cells may take, given what the other universes use.
size_t allowance_of(const UniverseState& universe);

/// A budget of `allowance_of(*universe)` for a long edit. The memory that the edit uses counts
/// against other universes for as long as the budget lives. The budget refuses the edit once `stop`
/// is set.
Budget budget_for_edit(const UniversePtr& universe, std::shared_ptr<const std::atomic<bool>> stop);

}  // namespace lifed
