#pragma once

#include "universe/state.hpp"

// Getting to a moment of history again. Everything here blocks, and throws a refusal if it cannot.

namespace lifed {

/// For a universe that clients cannot reach.
void restore(UniverseState& universe_state, const Commit& commit);
/// The same, and then its actors step it.
Commit step_in(UniverseState& universe_state, Commit from, const Count& generation);

/// Takes a universe that is loading along a route. Its own actors do the stepping, so that is as
/// fast as it was the first time.
void replay(store::Route route, const std::optional<Run>& run, UniverseState& universe_state,
            const std::shared_ptr<const std::atomic<bool>>& stop);

/// How checkpoints are put together: on the workers, if there is a cluster.
store::Assemble assembler_for(const SharedContext& context);

/// If the commit's world is on workers, tells it where in the store to find itself again.
void file_if_spread(Commit& commit, const std::shared_ptr<SharedContext>& context,
                    store::Id universe);

}  // namespace lifed
