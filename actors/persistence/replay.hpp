#pragma once

#include "actors/persistence/stored_universe.hpp"

// Getting to a moment of history again. Everything here blocks, and throws a refusal if it cannot.

namespace lifed {

/// For a universe that clients cannot reach.
void restore(UniverseState& universe, const Commit& commit);
/// The same, and then its actors step it.
Commit step_in(UniverseState& universe, Commit from, const Count& generation);

/// Takes a universe that is loading along a route. Its own actors do the stepping, so that is as
/// fast as it was the first time.
void replay(store::Route route, const std::optional<Run>& run, const UniversePtr& universe,
            const std::shared_ptr<const std::atomic<bool>>& stop);

/// How checkpoints are put together: on the workers, if there is a cluster.
store::Assemble assembler_for(const StoreContext& context);

/// Replays a universe's history to a moment on this thread, for cells that a worker has lost.
World recompute(const StoreContext& context, store::Id universe, const store::Moment& moment);

}  // namespace lifed
