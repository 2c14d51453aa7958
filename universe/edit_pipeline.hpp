#pragma once

#include "universe/revision.hpp"

// Keeps storing and replying in the right order: a client hears of a change only once a crash
// cannot undo it.

namespace lifed {

/// Stores the edits and then commits them, even if the driver crashes meanwhile. An edit that the
/// disk refuses has therefore changed nothing. The replies, one for each of `dones`, are left for
/// the driver to collect with `UniverseState::take_update`.
void store_and_commit(const UniversePtr& universe, UniverseState::Claim claim, PreparedEdits edits,
                      std::vector<Done> dones);

/// Returns a callback that saves the universe's head (its revision, generation and run), and then
/// calls `done`. If the universe is not stored, it returns `done` itself.
Done after_saving_head(const UniversePtr& universe, Durability durability, Done done);

}  // namespace lifed
