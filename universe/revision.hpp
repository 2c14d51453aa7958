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

bool is_strokes(const Edit& edit);
/// Whether a batch may take more than a millisecond.
bool is_slow(std::span<const Edit> batch, const World& world);

/// Edits that have been worked out, and are not yet stored or committed.
struct PreparedEdits {
  Commit next;
  std::vector<Outcome> outcomes;
  Budget budget;                     ///< Keeps its memory reserved until the commit.
  std::optional<Refusal> refusal{};  ///< Of them all.
  bool changes_universe = false;
  Journal::Append append{};  ///< Null if there is nothing to store.
};

/// A batch is one edit, or any number of edits that are strokes.
PreparedEdits prepare_edits(std::vector<Edit> batch, const Commit& last,
                            const UniverseState& universe, Budget budget);

}  // namespace lifed
