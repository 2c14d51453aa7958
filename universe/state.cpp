#include "universe/state.hpp"

#include "actors/persistence/replay.hpp"
#include "life/hashlife/table_memory.hpp"

namespace lifed {

size_t Commons::allowance(size_t own_bytes) const {
  const size_t all = board_bytes;
  const size_t others = all - std::min(all, own_bytes);
  return all_boards() - std::min(all_boards(), others);
}

Ledger::Ledger(std::string name, Commit first, std::shared_ptr<Commons> commons, store::Id id,
               store::Id source)
    : name_(std::move(name)),
      commons_(std::move(commons)),
      state_(commons_->archive ? State::loading : State::open) {
  filing.id = id;
  filing.source = source;
  install(std::move(first));
}

CommitPtr Ledger::last() const {
  const std::scoped_lock lock(mutex_);
  return last_;
}

size_t Ledger::allowance() const { return allowance(last()->bytes()); }

size_t Ledger::allowance(size_t own_bytes) const {
  return filing.replays_alone ? commons_->all_boards() : commons_->allowance(own_bytes);
}

Budget Ledger::budget(std::shared_ptr<const std::atomic<bool>> stop) const {
  struct Reservation {
    ~Reservation() { commons->board_bytes -= extra; }
    std::shared_ptr<Commons> commons;
    size_t extra = 0;
  };
  const size_t own = last()->bytes();
  const auto held = std::make_shared<Reservation>();
  held->commons = commons_;
  const auto on_use = [held, own, ledger = shared_from_this(),
                       stop = std::move(stop)](size_t used) {
    if (*stop) throw Refusal(Code::restarted, "the edit was abandoned");
    const size_t extra = used - std::min(used, own);
    held->commons->board_bytes += extra - std::exchange(held->extra, extra);
    const size_t allowed = ledger->allowance(used);
    if (extra > 0 && used > allowed) refuse_for_memory(allowed);
    held->commons->tables->give_way();
  };
  return {allowance(own), on_use};
}

void Ledger::open(const std::optional<Refusal>& failure) {
  if (failure) close(*failure);
  std::unique_lock lock(mutex_);
  state_ = closed_ ? State::failed : State::open;
  // Now as its own, and for all to hear.
  install(*last_);
  const auto waiting = std::exchange(waiting_for_load_, {});
  lock.unlock();
  for (const auto& ready : waiting) ready();
}

void Ledger::when_loaded(std::function<void()> ready) {
  std::unique_lock lock(mutex_);
  if (is_loading()) return waiting_for_load_.push_back(std::move(ready));
  lock.unlock();
  ready();
}

std::optional<Refusal> Ledger::failure() const {
  if (state_ != State::failed) return std::nullopt;
  return why_interrupted();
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

void Ledger::wake() const {
  std::unique_lock lock(mutex_);
  const auto wake = wake_;
  lock.unlock();
  if (wake) wake();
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

void Ledger::propose(Claim claim, Proposal proposal, std::vector<Done> dones) {
  std::unique_lock lock(mutex_);
  if (claim != claim_ || closed_) {
    lock.unlock();
    for (const Done& done : dones) done({why_interrupted()});
    return;
  }
  writing_ = true;
  lock.unlock();
  if (proposal.refusal || !proposal.entry) return settle(std::move(proposal), std::move(dones));

  const auto held = std::make_shared<Proposal>(std::move(proposal));
  const auto write = [self = shared_from_this(), held](store::Store& store) {
    // An edit that reaches the store after a drop is refused, since `undrop` would not return it.
    if (self->filing.removed) {
      held->refusal = Refusal(Code::unknown, "the universe was dropped");
      return;
    }
    const store::Id id = self->filing.id;
    store.append(id, *held->entry);
    if (held->cells) Archive::seal(store, id, *held->cells);
    store.set_head(id, head_of(held->next));
  };
  commons_->archive->write(true, write,
                           [self = shared_from_this(), held,
                            dones = std::move(dones)](std::optional<Refusal> failure) mutable {
                             if (failure) held->refusal = std::move(failure);
                             self->settle(std::move(*held), std::move(dones));
                             self->wake();
                           });
}

void Ledger::settle(Proposal proposal, std::vector<Done> dones) {
  CommitPtr replaced;
  std::unique_lock lock(mutex_);
  writing_ = false;
  if (!closed_ && !proposal.refusal && proposal.next.revision != last_->revision) {
    replaced = install(proposal.next);
    filing.noted = last_->serial;
  }
  const CommitPtr after = closed_ ? std::make_shared<const Commit>(proposal.next) : last_;
  for (size_t i = 0; i < dones.size(); ++i) {
    proposal.outcomes[i].after = after;
    replies_.emplace_back(std::move(dones[i]), proposal.refusal ? Outcome{proposal.refusal}
                                                                : std::move(proposal.outcomes[i]));
  }
  if (!closed_) return;
  auto replies = std::exchange(replies_, {});
  lock.unlock();
  for (auto& [done, outcome] : replies) done(std::move(outcome));
}

Ledger::News Ledger::news(Claim claim) {
  const std::scoped_lock lock(mutex_);
  if (claim != claim_ || closed_) return {};
  return {last_, writing_, std::exchange(replies_, {})};
}

Done Ledger::after_noting(Archive::Manner manner, Done done) {
  if (!is_stored()) return done;
  return [self = shared_from_this(), manner, done = std::move(done)](Outcome outcome) mutable {
    const CommitPtr commit = outcome.after;
    self->commons_->archive->note(
        self, commit, manner,
        [done = std::move(done), outcome = std::move(outcome)](const auto& failure) mutable {
          if (failure)
            outcome.refusal = {failure->code(), std::string("it is done, but ") + failure->what()};
          done(std::move(outcome));
        });
  };
}

std::optional<Refusal> Ledger::storage_failure() const {
  return is_stored() ? commons_->archive->failure() : std::nullopt;
}

CommitPtr Ledger::close(const Refusal& why) {
  std::unique_lock lock(mutex_);
  if (closed_) return last_;
  closed_ = why;
  const std::vector<Job> jobs = std::exchange(jobs_, {});
  auto replies = std::exchange(replies_, {});
  const World& world = last_->world;
  CommitPtr replaced = install({.world = Board(world.rule(), world.generation()),
                                .engine = last_->engine,
                                .revision = last_->revision + 1,
                                .ended = true});
  lock.unlock();
  for (auto& [done, outcome] : replies) done(std::move(outcome));
  for (const Job& job : jobs) job.done({why, replaced});
  wake();
  return replaced;
}

Refusal Ledger::why_interrupted() const {
  const std::scoped_lock lock(mutex_);
  return closed_.value_or(Refusal(Code::restarted, "the universe actor was restarted"));
}

CommitPtr Ledger::install(Commit next) {
  if (commons_->cluster) file_if_spread(next, commons_, is_loading() ? filing.source : filing.id);
  next.serial = ++commons_->serial;
  commons_->board_bytes += next.bytes() - (last_ ? last_->bytes() : 0);
  commons_->tables->give_way();
  CommitPtr replaced = std::exchange(last_, std::make_shared<const Commit>(std::move(next)));
  if (commons_->on_commit && !is_loading()) commons_->on_commit(name_, last_);
  return replaced;
}

}  // namespace lifed
