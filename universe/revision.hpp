#pragma once

#include "universe/state.hpp"

// From edits to the commit that follows them. Nothing here changes a universe.

namespace lifed {

/// Throws a refusal unless an engine can take a world that is to follow `last`.
void admit(const Engine& engine, const World& world, const Commit& last, size_t allowance);

struct RevisedCommit {
  Commit commit;
  std::vector<Change> changes;
};
/// Throws a refusal if any of the effect cannot be done.
RevisedCommit revise(const Commit& last, const Effect& effect, const SharedContext& context,
                     const Budget& budget);

/// The seconds that an entry adds to a replay, apart from its effect.
double replay_time(const store::Entry& entry);

bool is_strokes(const Edit& edit);
/// Whether a batch may take more than a millisecond.
bool is_slow(std::span<const Edit> batch, const World& world);

/// A batch is one edit, or any number that are strokes.
PreparedEdits propose(std::vector<Edit> batch, const Commit& last, const UniverseState& universe,
                      Budget budget);

}  // namespace lifed
