#pragma once

#include "actors/persistence/stored_universe.hpp"
#include "universe/memory.hpp"

// Rebuilds a moment of a universe's history from a checkpoint and the journal. These functions
// block, and throw a refusal if they fail.

namespace lifed {

/// Makes `commit` the universe's last commit. Clients must not be able to reach the universe.
void restore(UniverseState& universe, const Commit& commit);
/// Restores `from` into the universe, has the universe's actors step it to `generation`, and
/// returns the resulting commit.
Commit step_in(UniverseState& universe, Commit from, const Count& generation);

/// Replays a route, which is a checkpoint and the edits after it, into a universe that is loading,
/// and then gives the universe `run`. The universe's own actors do the stepping, so it is as fast
/// as it was the first time.
void replay(store::Route route, const std::optional<Run>& run, const UniversePtr& universe,
            const StopCheck& check_stop);

/// Returns the function that builds a world from a checkpoint's pieces. With a cluster, it may
/// build the world on the workers.
store::Assemble assembler_for(const StoreContext& context);

/// Replays a universe's history to a moment on this thread, for cells that a worker has lost.
World recompute(const StoreContext& context, store::Id universe, const store::Moment& moment);

}  // namespace lifed
