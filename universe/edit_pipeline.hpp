#pragma once

#include "universe/revision.hpp"

// The order of storing and replying. A client hears of a change only once a crash cannot undo it.

namespace lifed {

/// Stores edits and then commits them, whatever becomes of the driver meanwhile. So an edit that
/// the disk refuses has changed nothing. The replies, one for each of `dones`, then become news.
void store_and_commit(const UniversePtr& universe, UniverseState::Claim claim, PreparedEdits edits,
                      std::vector<Done> dones);

/// Returns a callback that saves how far the universe has got, and then calls `done`.
Done after_saving_head(const UniversePtr& universe, Durability durability, Done done);

}  // namespace lifed
