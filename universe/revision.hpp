#pragma once

#include "universe/state.hpp"

// Computes the commit that would follow some edits. Nothing here changes a universe.

namespace lifed {

/// Throws a refusal if `engine` cannot take `world`, or if `world` is both larger than `allowance`
/// and larger than `last`. So a universe that is over its allowance may still shrink.
void admit(const Engine& engine, const World& world, const Commit& last, size_t allowance);

struct RevisedCommit {
  Commit commit;
  std::vector<Change> changes;
};
/// Returns the commit that follows from applying `effect` to `last`. Throws a refusal if any part
/// of the effect cannot be applied.
RevisedCommit revise(const Commit& last, const Effect& effect, const SharedContext& context,
                     const Budget& budget);

/// Whether an edit is made of `sow`, `reap` and `toggle` strokes, which can be batched.
bool is_strokes(const Edit& edit);
/// Whether a batch may take more than a millisecond, and so should be prepared in the background.
bool is_slow(std::span<const Edit> batch, const World& world);
/// Whether `pause` refuses a request that is still waiting: a tick, a run, or a slow edit that is
/// not made of strokes.
bool is_stopped_by_pause(const Request& request, const World& world);
inline Refusal paused_universe() { return {Code::paused, "the universe was paused"}; }

/// A batch of edits whose result has been computed, but not yet stored or committed.
struct PreparedEdits {
  Commit next;
  std::vector<Outcome> outcomes;     ///< One for each edit of the batch.
  Budget budget;                     ///< Keeps the batch's memory reserved until the commit.
  std::optional<Refusal> refusal{};  ///< Set if the whole batch is refused.
  bool changes_universe = false;
  /// Writes the batch to the journal. Null if there is nothing to store.
  Journal::Append append{};
};

/// Computes the result of a batch, which is either one edit or any number of edits that are all
/// strokes. A refusal is returned in the result, and not thrown.
PreparedEdits prepare_edits(std::vector<Edit> batch, const Commit& last,
                            const UniverseState& universe, Budget budget);

}  // namespace lifed
