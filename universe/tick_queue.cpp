#include "universe/tick_queue.hpp"

namespace lifed {
namespace {

/// The step of a flat-out run with no end. It is large, so that engines can plan long rounds.
constexpr int kFlatOutStep = 4096;

Count step_of(const Run& run, const Count& generation) {
  if (run.step) return *run.step;
  if (run.interval.count() > 0) return 1;
  return run.until ? *run.until - generation : kFlatOutStep;
}

Count generations_left(const Tick& tick, const Commit& last) {
  if (!tick.until) return tick.generations;
  return std::max<Count>(0, *tick.until - last.world.generation());
}

}  // namespace

void TickQueue::add(Tick tick, Done done, JobPtr job, Transaction transaction) {
  if (job) job->progress = 0;
  ticks_.push_back({std::move(tick), std::move(done), std::move(job), transaction});
}

bool TickQueue::put_first(Transaction transaction) {
  const auto own = std::ranges::find(ticks_, transaction, &TickEntry::transaction);
  if (own == ticks_.end()) return false;
  std::rotate(ticks_.begin(), own, own + 1);
  return true;
}

bool TickQueue::refuse_cancelled(const CommitPtr& last) {
  bool was_first = false;
  for (auto entry = ticks_.begin(); entry != ticks_.end();) {
    if (!entry->is_cancelled()) {
      ++entry;
      continue;
    }
    entry->job->finish();
    entry->done({entry->job->why_cancelled(), last});
    was_first = was_first || entry == ticks_.begin();
    entry = ticks_.erase(entry);
  }
  return was_first;
}

void TickQueue::restart_run() {
  step_left_ = 0;
  due_ = {};
}

Count TickQueue::wanted(const CommitPtr& last, Time now) {
  if (has_ticks()) {
    note_start(last);
    const TickEntry& first = ticks_.front();
    Count left = generations_left(first.left, *last);
    if (first.job && first.generations_done > 0)
      first.job->progress = 1 / (1 + as_double(left) / first.generations_done);
    return left;
  }
  if (!last->run || run_is_over(*last)) return 0;
  const Run& run = *last->run;
  const Count& generation = last->world.generation();
  if (step_left_ == 0) {
    if (now < due_) return 0;
    // Steps keep to a regular schedule, but a run that has fallen behind does not try to catch up.
    due_ = (now - due_ < run.interval ? due_ : now) + run.interval;
    step_left_ = step_of(run, generation);
  }
  return run.until ? std::min(step_left_, *run.until - generation) : step_left_;
}

void TickQueue::advance(const Count& generations) {
  if (has_ticks()) ticks_.front().generations_done += std::min(as_double(generations), 1e300);
  Count& left = has_ticks() ? ticks_.front().left.generations : step_left_;
  left -= std::min(left, generations);
}

void TickQueue::rest(Time now) { due_ = std::max(due_, now + std::chrono::milliseconds(1)); }

std::optional<TickQueue::FinishedTick> TickQueue::take_finished(const CommitPtr& last) {
  if (!has_ticks() || generations_left(ticks_.front().left, *last) != 0) return std::nullopt;
  note_start(last);
  return take_first();
}

TickQueue::FinishedTick TickQueue::take_first() {
  if (ticks_.front().job) ticks_.front().job->finish();
  FinishedTick finished{std::move(ticks_.front().done), std::move(ticks_.front().before)};
  ticks_.pop_front();
  return finished;
}

void TickQueue::note_start(const CommitPtr& last) {
  TickEntry& entry = ticks_.front();
  if (entry.left.keep_before && !entry.before) entry.before = last;
}

bool run_is_over(const Commit& commit) {
  return commit.run && commit.run->until && commit.world.generation() >= *commit.run->until;
}

}  // namespace lifed
