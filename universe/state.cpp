#include "universe/state.hpp"

#include <ranges>

#include "universe/revision.hpp"

namespace lifed {

UniverseState::UniverseState(std::string name, Commit first, std::shared_ptr<SharedContext> context,
                             std::shared_ptr<Journal> journal)
    : name_(std::move(name)),
      context_(std::move(context)),
      journal_(std::move(journal)),
      gate_(journal_ != nullptr) {
  install(std::move(first), Lock(mutex_));
}

CommitPtr UniverseState::last() const {
  const Lock lock(mutex_);
  return last_;
}

CommitPtr UniverseState::install(Commit next, Lock lock) {
  const bool loading = is_loading();
  if (journal_) journal_->add_recovery(next, loading);
  next.serial = ++context_->serial;
  context_->board_bytes += next.bytes() - (last_ ? last_->bytes() : 0);
  CommitPtr installed = std::make_shared<const Commit>(std::move(next));
  // The old commit may be the last holder of many cells, so it is freed after the lock.
  const CommitPtr replaced = std::exchange(last_, installed);
  lock.unlock();
  context_->engines.tables->free_tables_over_limit();
  if (context_->on_commit && !loading) context_->on_commit(name_, installed);
  return installed;
}

void UniverseState::finish_loading(const std::optional<Refusal>& failure) {
  if (failure) close(*failure);
  Lock lock(mutex_);
  failed_ = closed_.has_value();
  const LoadGate::Waiters waiters = gate_.open();
  // The last commit is installed again, so that subscribers hear of it, and so that lost cells are
  // recovered from this universe's own history and not from its source's.
  Commit again = *last_;
  install(std::move(again), std::move(lock));
  for (const auto& ready : waiters) ready();
}

std::optional<Refusal> UniverseState::failure() const {
  return failed_ ? std::optional(why_interrupted()) : std::nullopt;
}

void UniverseState::submit(Request request, Done done, Transaction transaction) {
  if (std::holds_alternative<Pause>(request)) stop_for_pause();
  Lock lock(mutex_);
  if (closed_) {
    Outcome outcome{closed_};
    lock.unlock();
    return done(std::move(outcome));
  }
  const bool was_idle = submissions_.empty();
  enqueue({std::move(request), std::move(done), transaction});
  const auto wake = was_idle ? wake_ : nullptr;
  lock.unlock();
  if (wake) wake();
}

void UniverseState::stop_for_pause() {
  context_->jobs.cancel(name_, Stop::pause, paused_universe());
  Lock lock(mutex_);
  const CommitPtr last = last_;
  std::vector<Submission> stopped;
  for (Submission& each : std::exchange(held_back_, {}))
    (is_stopped_by_pause(each.request, last->world) ? stopped : held_back_)
        .push_back(std::move(each));
  lock.unlock();
  for (const Submission& each : stopped) each.done({paused_universe(), last});
}

void UniverseState::enqueue(Submission submission) {
  // A pause changes no cells, and must be able to stop a transaction's long tick.
  if (holder_ != 0 && submission.transaction != holder_ &&
      !std::holds_alternative<Pause>(submission.request)) {
    return held_back_.push_back(std::move(submission));
  }
  if (std::holds_alternative<Hold>(submission.request)) holder_ = submission.transaction;
  submissions_.push_back(std::move(submission));
}

void UniverseState::end_hold(Transaction transaction) {
  Lock lock(mutex_);
  if (holder_ != transaction) return;
  holder_ = 0;
  for (Submission& submission : std::exchange(held_back_, {})) enqueue(std::move(submission));
  lock.unlock();
  wake();
}

void UniverseState::wake() const {
  Lock lock(mutex_);
  const auto wake = wake_;
  lock.unlock();
  if (wake) wake();
}

CommitPtr UniverseState::close(const Refusal& why) {
  Lock lock(mutex_);
  CommitPtr before = last_;
  if (closed_) return before;
  closed_ = why;
  std::vector<Submission> submissions = std::exchange(submissions_, {});
  submissions.append_range(std::exchange(held_back_, {}) | std::views::as_rvalue);
  std::vector<PendingReply> replies = std::exchange(replies_, {});
  install({.world = Board(before->world.rule(), before->world.generation()),
           .engine = before->engine,
           .revision = before->revision + 1,
           .ended = true},
          std::move(lock));
  context_->jobs.cancel(name_, Stop::cancel, why);
  for (PendingReply& reply : replies) std::move(reply).send();
  for (const Submission& submission : submissions) submission.done({why, before});
  wake();
  return before;
}

UniverseState::Claim UniverseState::claim(std::function<void()> wake) {
  const Lock lock(mutex_);
  if (closed_) return 0;
  std::swap(wake_, wake);
  return ++claim_;
}

void UniverseState::release(Claim claim) {
  std::function<void()> dropped_after_the_lock;
  const Lock lock(mutex_);
  if (claim == claim_) std::swap(wake_, dropped_after_the_lock);
}

std::vector<Submission> UniverseState::take_submissions(Claim claim) {
  const Lock lock(mutex_);
  return claim == claim_ ? std::exchange(submissions_, {}) : std::vector<Submission>{};
}

UniverseState::StateUpdate UniverseState::take_update(Claim claim) {
  const Lock lock(mutex_);
  if (claim != claim_ || closed_) return {};
  return {last_, writer_ != 0, holder_, std::exchange(replies_, {})};
}

CommitPtr UniverseState::commit(Claim claim, Commit next) {
  Lock lock(mutex_);
  return claim != claim_ || closed_ ? nullptr : install(std::move(next), std::move(lock));
}

Refusal UniverseState::why_interrupted() const {
  const Lock lock(mutex_);
  return closed_.value_or(Refusal(Code::restarted, "the universe actor was restarted"));
}

bool UniverseState::begin_write(Claim claim) {
  const Lock lock(mutex_);
  if (claim != claim_ || closed_) return false;
  writer_ = claim;
  return true;
}

CommitPtr UniverseState::commit_written(Commit next) {
  Lock lock(mutex_);
  return closed_ ? nullptr : install(std::move(next), std::move(lock));
}

void UniverseState::end_write(std::vector<PendingReply> replies) {
  Lock lock(mutex_);
  const bool has_successor = std::exchange(writer_, 0) != claim_;
  if (!closed_) {
    replies_.append_range(replies | std::views::as_rvalue);
    lock.unlock();
    // A new driver has found the write under way, and is waiting for its end.
    if (has_successor) wake();
    return;
  }
  lock.unlock();
  for (PendingReply& reply : replies) std::move(reply).send();
}

}  // namespace lifed
