#include <spdlog/spdlog.h>

#include <deque>

#include "actors/children.hpp"
#include "life/base/stopwatch.hpp"
#include "universe/revision.hpp"
#include "universe/tick_queue.hpp"

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::PreparedEdits)

namespace lifed {
namespace {

/// From the ledger: there are jobs or news.
using Wake = caf::atom_constant<caf::atom("wake")>;
/// To itself: see what is to be done next.
using Proceed = caf::atom_constant<caf::atom("proceed")>;
/// To itself, later: a run's next step may be due.
using Alarm = caf::atom_constant<caf::atom("alarm")>;

class Universe {
 public:
  Universe(otp::Self& self, UniversePtr universe_state,
           std::shared_ptr<const otp::ChildTable> siblings)
      : self_(self), state_(std::move(universe_state)), siblings_(std::move(siblings)) {}

  Universe(const Universe&) = delete;
  Universe& operator=(const Universe&) = delete;

  /// However this actor ends, each job that it has taken is answered. None is half done: a job
  /// takes effect only through a commit.
  ~Universe() {
    state_->release(claim_);
    give_up();
  }

  caf::behavior behavior() {
    self_.set_down_handler([](caf::down_msg& helper) {
      if (helper.reason) throw std::runtime_error(otp::describe(helper.reason));
    });
    return {
        [this](Answer& answer) { on_answer(std::move(answer)); },
        [this](const Found& found) { ask_cells(found); },
        [this](Wake) { take_jobs(); },
        [this](Proceed) { proceed(); },
        [this](Alarm, TickQueue::Time time) { on_alarm(time); },
        [this](PreparedEdits& prepared) {
          finish_edits(std::move(prepared));
          proceed();
        },
        [this](const CellRestarted& news) { ask_again(news); },
        [this](SiblingStarted& news) { rebuild_cells(std::move(news.completion)); },
        [this](otp::Start& start) { return on_start(std::move(start.completion)); },
    };
  }

 private:
  // A round, in five steps.

  /// 1. Take the patches that are awake, and ask the registry who has them.
  void begin_round(const Count& wanted) {
    open_ = std::make_shared<OpenRound>();
    round_time_ = {};
    open_->epoch = ++epoch_;
    open_->round = last_->engine->plan(last_->world, wanted);
    unanswered_ = open_->round->patches().size();
    answers_.assign(unanswered_, nullptr);
    if (unanswered_ > 0) {
      tell(self_, *siblings_, kRegistryName, Lookup{open_});
      return;
    }
    const Count generation = last_->world.generation();
    end_round();
    if (last_->world.generation() != generation) tick_queue_.rest(self_.clock().now());
    self_.send(&self_, Proceed::value);
  }

  /// 2. With its answer, ask each one's actor to advance.
  void ask_cells(const Found& found) {
    if (!is_current(found.epoch)) return;
    for (size_t i = 0; i < found.cells.size(); ++i) ask(i, found.cells[i]);
  }

  /// 3. Wait for the answers, without holding a thread.
  void on_answer(Answer answer) {
    if (!is_current(answer.epoch) || answers_[answer.index]) return;
    answers_[answer.index] = std::move(answer.step);
    if (--unanswered_ > 0) return;
    end_round();
    proceed();
  }

  /// 4. Reduce their reap and sow lists. 5. Commit, which reaps and sows the actors.
  void end_round() {
    const OpenRoundPtr open = std::move(open_);
    const auto answers = std::exchange(answers_, {});
    edits_due_ = edits_.size();
    Commit next = *last_;
    next.work += round_time_.seconds();
    try {
      next.world = open->round->reduce(answers);
      admit(*next.engine, next.world, *last_, state_->allowance());
    } catch (const Refusal& refusal) {
      if (last_->run) spdlog::warn("the run of {} has stopped: {}", state_->name(), refusal.what());
      halt(refusal);
      return;
    }
    const Count generations = next.world.generation() - last_->world.generation();
    if (!commit(std::move(next))) return;
    tick_queue_.advance(generations);
    state_->context().generations += as_double(generations);
  }

  bool is_current(uint64_t epoch) const { return open_ && open_->epoch == epoch; }

  void ask(size_t index, const caf::actor& cell) {
    if (cell && !answers_[index]) self_.send(cell, Ask{open_, index});
  }

  void abandon_round() {
    if (open_) open_->abandoned = true;
    answers_.clear();
    open_ = nullptr;
  }

  /// Returns false if a successor has taken over, and this actor is to end.
  bool commit(Commit next) {
    if (run_is_over(next)) next.run.reset();
    CommitPtr committed = state_->commit(claim_, std::move(next));
    superseded_ = !committed;
    if (committed) follow(std::move(committed));
    return !superseded_;
  }

  void follow(CommitPtr next) {
    const bool same_engine = next->engine == last_->engine;
    ReapAndSowLists patches =
        next->engine->patches_to_reap_and_sow(same_engine ? last_->world : World(), next->world);
    last_ = std::move(next);
    if (!patches.empty() || !same_engine) reap_and_sow(std::move(patches), !same_engine, {});
  }

  void reap_and_sow(ReapAndSowLists patches, bool from_scratch, Completion also) {
    // Replies wait for the registry, so that a client finds the cell actors that it has just sown.
    auto replies = std::make_shared<Replies>();
    replies->also = std::move(also);
    held_replies_ = replies;
    tell(self_, *siblings_, kRegistryName, ReapAndSow{std::move(patches), from_scratch, replies});
  }

  void reply(Done done, Outcome outcome) {
    if (const auto replies = held_replies_.lock()) {
      replies->all.emplace_back(std::move(done), std::move(outcome));
    } else {
      done(std::move(outcome));
    }
  }

  // What to do between rounds.

  void take_jobs() {
    hear_news();
    if (superseded_) return give_up();
    if (writing_) return;
    for (Job& job : state_->take(claim_)) inbox_.push_back(std::move(job));
    for (; !inbox_.empty(); inbox_.pop_front()) {
      Job& job = inbox_.front();
      std::visit([&](auto& request) { accept(std::move(request), job.done); }, job.request);
    }
    proceed();
  }

  void accept(Edit edit, Done& done) { edits_.push_back({std::move(edit), std::move(done)}); }

  void accept(Tick tick, Done& done) {
    if (last_->run) {
      done({Refusal(Code::busy, "the universe is running; pause it first")});
    } else if (auto failure = state_->storage_failure()) {
      done({std::move(failure)});
    } else {
      if (!tick_queue_.has_ticks()) edits_due_ = edits_.size();
      tick_queue_.add(std::move(tick), std::move(done));
    }
  }

  void accept(Run run, Done& done) {
    if (tick_queue_.has_ticks()) {
      done({Refusal(Code::busy, "another client's tick is under way; wait for it, or pause")});
    } else if (auto failure = state_->storage_failure()) {
      done({std::move(failure)});
    } else {
      set_run(std::move(run));
      confirm(done);
    }
  }

  void accept(Pause /*unused*/, Done& done) {
    halt(Refusal(Code::paused, "the tick was paused"));
    confirm(done);
  }

  void accept(Restore restore, Done& done) {
    commit(std::move(restore.commit));
    confirm(done);
  }

  void confirm(Done& done) {
    if (superseded_) return done({state_->why_interrupted()});
    state_->after_noting(StoreWriter::Durability::synced, std::move(done))({.after = last_});
  }

  void halt(const Refusal& why) {
    set_run(std::nullopt);
    stop_ticks(why);
  }

  void set_run(std::optional<Run> run) {
    abandon_round();
    tick_queue_.restart_run();
    if (!run && !last_->run) return;
    Commit next = *last_;
    next.run = std::move(run);
    commit(std::move(next));
  }

  void stop_ticks(const Refusal& why) {
    while (tick_queue_.has_ticks()) tick_queue_.take_first().done({why, last_});
  }

  /// Finished ticks, then the edits that waited for the last round, then the next round.
  void proceed() {
    while (!open_ && editing_.empty() && !writing_ && !superseded_) {
      while (auto tick = tick_queue_.take_finished(last_)) {
        const auto durability = tick_queue_.has_ticks() ? StoreWriter::Durability::grouped
                                                        : StoreWriter::Durability::prompt;
        reply(state_->after_noting(durability, std::move(tick->done)),
              {.after = last_, .before = std::move(tick->before)});
      }
      if (last_->engine->wants_to_move(last_->world)) return begin_round(0);
      const Count wanted = edits_due_ > 0 ? 0 : tick_queue_.wanted(last_, self_.clock().now());
      if (wanted > 0) return begin_round(wanted);
      if (edits_.empty()) return set_alarm();
      begin_edits();
    }
  }

  void set_alarm() {
    if (!last_->run || tick_queue_.due() >= alarm_) return;
    alarm_ = tick_queue_.due();
    self_.scheduled_send(&self_, alarm_, Alarm::value, alarm_);
  }

  void on_alarm(TickQueue::Time time) {
    if (time == alarm_) alarm_ = TickQueue::Time::max();
    proceed();
  }

  // Edits. They are worked out, then stored, and only then committed.

  void begin_edits() {
    const auto next = [this]() -> Edit& { return std::get<Edit>(edits_.front().request); };
    std::vector<Edit> batch;
    do {
      batch.push_back(std::move(next()));
      editing_.push_back(std::move(edits_.front().done));
      edits_.pop_front();
    } while (!edits_.empty() && is_strokes(batch.front()) && is_strokes(next()));
    edits_due_ -= std::min(edits_due_, batch.size());

    if (!is_slow(batch, last_->world))
      return finish_edits(propose(std::move(batch), *last_, *state_, {state_->allowance()}));
    auto work = [batch = std::move(batch), last = last_, universe_state = state_,
                 budget = state_->budget(ended_)](otp::Self* helper, const caf::actor& to) mutable {
      otp::install_handlers(*helper);
      helper->send(to, propose(std::move(batch), *last, *universe_state, std::move(budget)));
    };
    self_.spawn<caf::detached + caf::monitored>(std::move(work), caf::actor(&self_));
  }

  void finish_edits(PreparedEdits prepared) {
    if (superseded_) return;
    prepared.next.run = last_->run;
    if (run_is_over(prepared.next)) prepared.next.run.reset();
    state_->propose(claim_, std::move(prepared), std::exchange(editing_, {}));
    hear_news();
  }

  void hear_news() {
    UniverseState::News news = state_->news(claim_);
    writing_ = news.writing;
    superseded_ = !news.last;
    if (news.last && news.last != last_) follow(std::move(news.last));
    for (auto& [done, outcome] : news.replies) reply(std::move(done), std::move(outcome));
  }

  // Recovery. All of it starts from the last commit.

  void give_up() {
    *ended_ = true;
    abandon_round();
    const Refusal why = state_->why_interrupted();
    stop_ticks(why);
    for (const Done& done : std::exchange(editing_, {})) done({why});
    for (const Job& job : std::exchange(edits_, {})) job.done({why});
    for (const Job& job : std::exchange(inbox_, {})) job.done({why, last_});
  }

  otp::Started on_start(Completion completion) {
    claim_ = state_->claim([self = caf::actor(&self_)] { caf::anon_send(self, Wake::value); });
    last_ = state_->last();
    rebuild_cells(std::move(completion));
    take_jobs();
    return {};
  }

  void rebuild_cells(Completion completion) {
    if (!last_) return;
    reap_and_sow(last_->engine->patches_to_reap_and_sow(World(), last_->world), true,
                 std::move(completion));
    if (open_) tell(self_, *siblings_, kRegistryName, Lookup{open_});
  }

  void ask_again(const CellRestarted& news) {
    if (!open_) return;
    const auto patches = open_->round->patches();
    const auto found = std::ranges::lower_bound(patches, news.patch);
    if (found != patches.end() && *found == news.patch) ask(found - patches.begin(), news.cell);
  }

  /// Replies that go out when the last reference is dropped.
  struct Replies {
    ~Replies() {
      for (auto& [done, outcome] : all) done(std::move(outcome));
    }
    std::vector<std::pair<Done, Outcome>> all;
    Completion also;
  };

  otp::Self& self_;
  UniversePtr state_;
  std::shared_ptr<const otp::ChildTable> siblings_;
  UniverseState::Claim claim_ = 0;
  bool superseded_ = false;
  CommitPtr last_;

  std::deque<Job> inbox_;
  std::deque<Job> edits_;
  size_t edits_due_ = 0;
  std::vector<Done> editing_;
  bool writing_ = false;
  std::shared_ptr<std::atomic<bool>> ended_ = std::make_shared<std::atomic<bool>>(false);
  TickQueue tick_queue_;
  TickQueue::Time alarm_ = TickQueue::Time::max();
  std::weak_ptr<Replies> held_replies_;

  uint64_t epoch_ = 0;
  OpenRoundPtr open_;
  std::vector<std::shared_ptr<Step>> answers_;
  size_t unanswered_ = 0;
  Stopwatch round_time_;
};

}  // namespace

caf::actor spawn_universe(const otp::ChildContext& parent, UniversePtr universe_state) {
  return otp::spawn<Universe>(parent.supervisor, std::move(universe_state), parent.siblings);
}

}  // namespace lifed
