#include "universe/edit_pipeline.hpp"

namespace lifed {
namespace {

/// Commits the edits unless they were refused, and ends the write. Returns the new commit, or null
/// if there is none.
CommitPtr finish_write(UniverseState& universe, PreparedEdits edits, std::vector<Done> dones) {
  const bool commits = !edits.refusal && edits.changes_universe;
  CommitPtr committed = commits ? universe.commit_written(edits.next) : nullptr;
  // An edit that was stored just before the universe closed has still happened.
  const CommitPtr after = committed ? committed : std::make_shared<const Commit>(edits.next);
  std::vector<PendingReply> replies;
  replies.reserve(dones.size());
  for (size_t i = 0; i < dones.size(); ++i) {
    edits.outcomes[i].after = after;
    replies.push_back({std::move(dones[i]),
                       edits.refusal ? Outcome{edits.refusal} : std::move(edits.outcomes[i])});
  }
  universe.end_write(std::move(replies));
  return committed;
}

}  // namespace

void store_and_commit(const UniversePtr& universe, UniverseState::Claim claim, PreparedEdits edits,
                      std::vector<Done> dones) {
  if (!universe->begin_write(claim)) {
    for (const Done& done : dones) done({universe->why_interrupted()});
    return;
  }
  if (edits.refusal || !edits.append) {
    finish_write(*universe, std::move(edits), std::move(dones));
    return;
  }
  const Journal::Append append = std::exchange(edits.append, nullptr);
  const auto held = std::make_shared<PreparedEdits>(std::move(edits));
  append(held->next,
         [universe, held, dones = std::move(dones)](std::optional<Refusal> failure) mutable {
           held->refusal = std::move(failure);
           CommitPtr committed = finish_write(*universe, std::move(*held), std::move(dones));
           universe->wake();
           return committed;
         });
}

Done after_saving_head(const UniversePtr& universe, Durability durability, Done done) {
  if (!universe->is_stored()) return done;
  return [universe, durability, done = std::move(done)](Outcome outcome) mutable {
    const CommitPtr commit = outcome.after;
    universe->journal()->save_head(
        universe, commit, durability,
        [done = std::move(done), outcome = std::move(outcome)](const auto& failure) mutable {
          if (failure)
            outcome.refusal = {failure->code(), std::string("it is done, but ") + failure->what()};
          done(std::move(outcome));
        });
  };
}

}  // namespace lifed
