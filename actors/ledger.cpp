#include "actors/ledger.hpp"

namespace lifed {

size_t Commons::allowance(size_t own_bytes) const {
  const size_t all = board_bytes;
  const size_t others = all - std::min(all, own_bytes);
  return memory / 2 - std::min(memory / 2, others);
}

Ledger::Ledger(std::string name, Commit first, std::shared_ptr<Commons> commons)
    : name_(std::move(name)), commons_(std::move(commons)) {
  install(std::move(first));
}

CommitPtr Ledger::last() const {
  const std::scoped_lock lock(mutex_);
  return last_;
}

size_t Ledger::allowance() const { return commons_->allowance(last()->bytes()); }

Budget Ledger::budget(std::shared_ptr<const std::atomic<bool>> stop) const {
  struct Reservation {
    ~Reservation() { commons->board_bytes -= extra; }
    std::shared_ptr<Commons> commons;
    size_t extra = 0;
  };
  const size_t own = last()->bytes();
  const auto held = std::make_shared<Reservation>();
  held->commons = commons_;
  const auto on_use = [held, own, stop = std::move(stop)](size_t used) {
    if (*stop) throw Refusal(Code::restarted, "the edit was abandoned");
    const size_t extra = used - std::min(used, own);
    held->commons->board_bytes += extra - std::exchange(held->extra, extra);
    const size_t allowed = held->commons->allowance(used);
    if (extra > 0 && used > allowed) refuse_for_memory(allowed);
  };
  return {commons_->allowance(own), on_use};
}

void Ledger::submit(Request request, Done done) {
  if (std::holds_alternative<Pause>(request)) ++pauses_;
  std::unique_lock lock(mutex_);
  if (closed_) {
    Outcome outcome{closed_};
    lock.unlock();
    done(std::move(outcome));
    return;
  }
  jobs_.push_back({std::move(request), std::move(done)});
  const auto wake = jobs_.size() == 1 ? wake_ : nullptr;
  lock.unlock();
  if (wake) wake();
}

Ledger::Claim Ledger::claim(std::function<void()> wake) {
  const std::scoped_lock lock(mutex_);
  if (closed_) return 0;
  std::swap(wake_, wake);
  return ++claim_;
}

void Ledger::release(Claim claim) {
  std::function<void()> dropped_after_the_lock;
  const std::scoped_lock lock(mutex_);
  if (claim == claim_) std::swap(wake_, dropped_after_the_lock);
}

std::vector<Job> Ledger::take(Claim claim) {
  const std::scoped_lock lock(mutex_);
  return claim == claim_ ? std::exchange(jobs_, {}) : std::vector<Job>{};
}

CommitPtr Ledger::commit(Claim claim, Commit next) {
  CommitPtr replaced;
  const std::scoped_lock lock(mutex_);
  if (claim != claim_ || closed_) return nullptr;
  replaced = install(std::move(next));
  return last_;
}

void Ledger::close(const Refusal& why) {
  std::unique_lock lock(mutex_);
  if (closed_) return;
  closed_ = why;
  const std::vector<Job> jobs = std::exchange(jobs_, {});
  const World& world = last_->world;
  const CommitPtr replaced = install({.world = Board(world.rule(), world.generation()),
                                      .engine = last_->engine,
                                      .revision = last_->revision + 1,
                                      .last = true});
  lock.unlock();
  for (const Job& job : jobs) job.done({why, replaced});
}

Refusal Ledger::why_interrupted() const {
  const std::scoped_lock lock(mutex_);
  return closed_.value_or(Refusal(Code::restarted, "the universe actor was restarted"));
}

CommitPtr Ledger::install(Commit next) {
  next.serial = ++commons_->serial;
  commons_->board_bytes += next.bytes() - (last_ ? last_->bytes() : 0);
  CommitPtr replaced = std::exchange(last_, std::make_shared<const Commit>(std::move(next)));
  if (commons_->on_commit) commons_->on_commit(name_, last_);
  return replaced;
}

}  // namespace lifed
