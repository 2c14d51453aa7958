#include "universe/state.hpp"

#include "actors/persistence/replay.hpp"
#include "life/hashlife/table_memory.hpp"

namespace lifed {

size_t SharedContext::allowance(size_t own_bytes) const {
  const size_t all = board_bytes;
  const size_t others = all - std::min(all, own_bytes);
  return all_boards() - std::min(all_boards(), others);
}

UniverseState::UniverseState(std::string name, Commit first, std::shared_ptr<SharedContext> context,
                             store::Id id, store::Id source)
    : name_(std::move(name)),
      context_(std::move(context)),
      state_(context_->store_writer ? State::loading : State::open) {
  filing.id = id;
  filing.source = source;
  install(std::move(first));
}

CommitPtr UniverseState::last() const {
  const std::scoped_lock lock(mutex_);
  return last_;
}

size_t UniverseState::allowance() const { return allowance(last()->bytes()); }

size_t UniverseState::allowance(size_t own_bytes) const {
  return filing.replays_alone ? context_->all_boards() : context_->allowance(own_bytes);
}

Budget UniverseState::budget(std::shared_ptr<const std::atomic<bool>> stop) const {
  struct Reservation {
    ~Reservation() { context->board_bytes -= extra; }
    std::shared_ptr<SharedContext> context;
    size_t extra = 0;
  };
  const size_t own = last()->bytes();
  const auto held = std::make_shared<Reservation>();
  held->context = context_;
  const auto on_use = [held, own, universe = shared_from_this(),
                       stop = std::move(stop)](size_t used) {
    if (*stop) throw Refusal(Code::restarted, "the edit was abandoned");
    const size_t extra = used - std::min(used, own);
    held->context->board_bytes += extra - std::exchange(held->extra, extra);
    const size_t allowed = universe->allowance(used);
    if (extra > 0 && used > allowed) refuse_for_memory(allowed);
    held->context->tables->give_way();
  };
  return {allowance(own), on_use};
}

void UniverseState::open(const std::optional<Refusal>& failure) {
  if (failure) close(*failure);
  std::unique_lock lock(mutex_);
  state_ = closed_ ? State::failed : State::open;
  // Now as its own, and for all to hear.
  install(*last_);
  const auto waiting = std::exchange(waiting_for_load_, {});
  lock.unlock();
  for (const auto& ready : waiting) ready();
}

void UniverseState::when_loaded(std::function<void()> ready) {
  std::unique_lock lock(mutex_);
  if (is_loading()) return waiting_for_load_.push_back(std::move(ready));
  lock.unlock();
  ready();
}

std::optional<Refusal> UniverseState::failure() const {
  if (state_ != State::failed) return std::nullopt;
  return why_interrupted();
}

void UniverseState::submit(Request request, Done done) {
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

UniverseState::Claim UniverseState::claim(std::function<void()> wake) {
  const std::scoped_lock lock(mutex_);
  if (closed_) return 0;
  std::swap(wake_, wake);
  return ++claim_;
}

void UniverseState::release(Claim claim) {
  std::function<void()> dropped_after_the_lock;
  const std::scoped_lock lock(mutex_);
  if (claim == claim_) std::swap(wake_, dropped_after_the_lock);
}

void UniverseState::wake() const {
  std::unique_lock lock(mutex_);
  const auto wake = wake_;
  lock.unlock();
  if (wake) wake();
}

std::vector<Job> UniverseState::take(Claim claim) {
  const std::scoped_lock lock(mutex_);
  return claim == claim_ ? std::exchange(jobs_, {}) : std::vector<Job>{};
}

CommitPtr UniverseState::commit(Claim claim, Commit next) {
  CommitPtr replaced;
  const std::scoped_lock lock(mutex_);
  if (claim != claim_ || closed_) return nullptr;
  replaced = install(std::move(next));
  return last_;
}

void UniverseState::propose(Claim claim, PreparedEdits prepared, std::vector<Done> dones) {
  std::unique_lock lock(mutex_);
  if (claim != claim_ || closed_) {
    lock.unlock();
    for (const Done& done : dones) done({why_interrupted()});
    return;
  }
  writing_ = true;
  lock.unlock();
  if (prepared.refusal || !prepared.entry) return settle(std::move(prepared), std::move(dones));

  const auto held = std::make_shared<PreparedEdits>(std::move(prepared));
  const auto write = [self = shared_from_this(), held](store::Store& store) {
    // An edit that reaches the store after a drop is refused, since `undrop` would not return it.
    if (self->filing.removed) {
      held->refusal = Refusal(Code::unknown, "the universe was dropped");
      return;
    }
    const store::Id id = self->filing.id;
    store.append(id, *held->entry);
    if (held->cells) StoreWriter::seal(store, id, *held->cells);
    store.set_head(id, head_of(held->next));
  };
  context_->store_writer->write(true, write,
                                [self = shared_from_this(), held,
                                 dones = std::move(dones)](std::optional<Refusal> failure) mutable {
                                  if (failure) held->refusal = std::move(failure);
                                  self->settle(std::move(*held), std::move(dones));
                                  self->wake();
                                });
}

void UniverseState::settle(PreparedEdits prepared, std::vector<Done> dones) {
  CommitPtr replaced;
  std::unique_lock lock(mutex_);
  writing_ = false;
  if (!closed_ && !prepared.refusal && prepared.next.revision != last_->revision) {
    replaced = install(prepared.next);
    filing.noted = last_->serial;
  }
  const CommitPtr after = closed_ ? std::make_shared<const Commit>(prepared.next) : last_;
  for (size_t i = 0; i < dones.size(); ++i) {
    prepared.outcomes[i].after = after;
    replies_.emplace_back(std::move(dones[i]), prepared.refusal ? Outcome{prepared.refusal}
                                                                : std::move(prepared.outcomes[i]));
  }
  if (!closed_) return;
  auto replies = std::exchange(replies_, {});
  lock.unlock();
  for (auto& [done, outcome] : replies) done(std::move(outcome));
}

UniverseState::News UniverseState::news(Claim claim) {
  const std::scoped_lock lock(mutex_);
  if (claim != claim_ || closed_) return {};
  return {last_, writing_, std::exchange(replies_, {})};
}

Done UniverseState::after_noting(StoreWriter::Durability durability, Done done) {
  if (!is_stored()) return done;
  return [self = shared_from_this(), durability, done = std::move(done)](Outcome outcome) mutable {
    const CommitPtr commit = outcome.after;
    self->context_->store_writer->note(
        self, commit, durability,
        [done = std::move(done), outcome = std::move(outcome)](const auto& failure) mutable {
          if (failure)
            outcome.refusal = {failure->code(), std::string("it is done, but ") + failure->what()};
          done(std::move(outcome));
        });
  };
}

std::optional<Refusal> UniverseState::storage_failure() const {
  return is_stored() ? context_->store_writer->failure() : std::nullopt;
}

CommitPtr UniverseState::close(const Refusal& why) {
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

Refusal UniverseState::why_interrupted() const {
  const std::scoped_lock lock(mutex_);
  return closed_.value_or(Refusal(Code::restarted, "the universe actor was restarted"));
}

CommitPtr UniverseState::install(Commit next) {
  if (context_->cluster) file_if_spread(next, context_, is_loading() ? filing.source : filing.id);
  next.serial = ++context_->serial;
  context_->board_bytes += next.bytes() - (last_ ? last_->bytes() : 0);
  context_->tables->give_way();
  CommitPtr replaced = std::exchange(last_, std::make_shared<const Commit>(std::move(next)));
  if (context_->on_commit && !is_loading()) context_->on_commit(name_, last_);
  return replaced;
}

}  // namespace lifed
