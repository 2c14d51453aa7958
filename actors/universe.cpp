#include <spdlog/spdlog.h>

#include <deque>

#include "actors/children.hpp"
#include "life/base/stopwatch.hpp"
#include "universe/revision.hpp"
#include "universe/tick_queue.hpp"

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::Proposal)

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
  Universe(otp::Self& self, LedgerPtr ledger, std::shared_ptr<const otp::Roster> siblings)
      : self_(self), ledger_(std::move(ledger)), siblings_(std::move(siblings)) {}

  Universe(const Universe&) = delete;
  Universe& operator=(const Universe&) = delete;

  /// However this actor ends, each job that it has taken is answered. None is half done: a job
  /// takes effect only through a commit.
  ~Universe() {
    ledger_->release(claim_);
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
        [this](Alarm, Agenda::Time time) { on_alarm(time); },
        [this](Proposal& proposal) {
          finish_edits(std::move(proposal));
          proceed();
        },
        [this](const CellRestarted& news) { ask_again(news); },
        [this](SiblingStarted& news) { rebuild_cells(std::move(news.receipt)); },
        [this](otp::Start& start) { return on_start(std::move(start.receipt)); },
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
    if (last_->world.generation() != generation) agenda_.rest(self_.clock().now());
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
      admit(*next.engine, next.world, *last_, ledger_->allowance());
    } catch (const Refusal& refusal) {
      if (last_->run)
        spdlog::warn("the run of {} has stopped: {}", ledger_->name(), refusal.what());
      halt(refusal);
      return;
    }
    const Count generations = next.world.generation() - last_->world.generation();
    if (!commit(std::move(next))) return;
    agenda_.advance(generations);
    ledger_->commons().generations += as_double(generations);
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
    CommitPtr committed = ledger_->commit(claim_, std::move(next));
    superseded_ = !committed;
    if (committed) follow(std::move(committed));
    return !superseded_;
  }

  void follow(CommitPtr next) {
    const bool same_engine = next->engine == last_->engine;
    Turnover patches = next->engine->turnover(same_engine ? last_->world : World(), next->world);
    last_ = std::move(next);
    if (!patches.empty() || !same_engine) reap_and_sow(std::move(patches), !same_engine, {});
  }

  void reap_and_sow(Turnover patches, bool from_scratch, otp::Receipt also) {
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
    for (Job& job : ledger_->take(claim_)) inbox_.push_back(std::move(job));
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
    } else if (auto failure = ledger_->storage_failure()) {
      done({std::move(failure)});
    } else {
      if (!agenda_.has_ticks()) edits_due_ = edits_.size();
      agenda_.add(std::move(tick), std::move(done));
    }
  }

  void accept(Run run, Done& done) {
    if (agenda_.has_ticks()) {
      done({Refusal(Code::busy, "another client's tick is under way; wait for it, or pause")});
    } else if (auto failure = ledger_->storage_failure()) {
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
    if (superseded_) return done({ledger_->why_interrupted()});
    ledger_->after_noting(Archive::Manner::synced, std::move(done))({.after = last_});
  }

  void halt(const Refusal& why) {
    set_run(std::nullopt);
    stop_ticks(why);
  }

  void set_run(std::optional<Run> run) {
    abandon_round();
    agenda_.restart_run();
    if (!run && !last_->run) return;
    Commit next = *last_;
    next.run = std::move(run);
    commit(std::move(next));
  }

  void stop_ticks(const Refusal& why) {
    while (agenda_.has_ticks()) agenda_.take_first().done({why, last_});
  }

  /// Finished ticks, then the edits that waited for the last round, then the next round.
  void proceed() {
    while (!open_ && editing_.empty() && !writing_ && !superseded_) {
      while (auto tick = agenda_.take_finished(last_)) {
        const auto manner =
            agenda_.has_ticks() ? Archive::Manner::grouped : Archive::Manner::prompt;
        reply(ledger_->after_noting(manner, std::move(tick->done)),
              {.after = last_, .before = std::move(tick->before)});
      }
      if (last_->engine->wants_to_move(last_->world)) return begin_round(0);
      const Count wanted = edits_due_ > 0 ? 0 : agenda_.wanted(last_, self_.clock().now());
      if (wanted > 0) return begin_round(wanted);
      if (edits_.empty()) return set_alarm();
      begin_edits();
    }
  }

  void set_alarm() {
    if (!last_->run || agenda_.due() >= alarm_) return;
    alarm_ = agenda_.due();
    self_.scheduled_send(&self_, alarm_, Alarm::value, alarm_);
  }

  void on_alarm(Agenda::Time time) {
    if (time == alarm_) alarm_ = Agenda::Time::max();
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
      return finish_edits(propose(std::move(batch), *last_, *ledger_, {ledger_->allowance()}));
    auto work = [batch = std::move(batch), last = last_, ledger = ledger_,
                 budget = ledger_->budget(ended_)](otp::Self* helper,
                                                   const caf::actor& to) mutable {
      otp::install_handlers(*helper);
      helper->send(to, propose(std::move(batch), *last, *ledger, std::move(budget)));
    };
    self_.spawn<caf::detached + caf::monitored>(std::move(work), caf::actor(&self_));
  }

  void finish_edits(Proposal proposal) {
    if (superseded_) return;
    proposal.next.run = last_->run;
    if (run_is_over(proposal.next)) proposal.next.run.reset();
    ledger_->propose(claim_, std::move(proposal), std::exchange(editing_, {}));
    hear_news();
  }

  void hear_news() {
    Ledger::News news = ledger_->news(claim_);
    writing_ = news.writing;
    superseded_ = !news.last;
    if (news.last && news.last != last_) follow(std::move(news.last));
    for (auto& [done, outcome] : news.replies) reply(std::move(done), std::move(outcome));
  }

  // Recovery. All of it starts from the last commit.

  void give_up() {
    *ended_ = true;
    abandon_round();
    const Refusal why = ledger_->why_interrupted();
    stop_ticks(why);
    for (const Done& done : std::exchange(editing_, {})) done({why});
    for (const Job& job : std::exchange(edits_, {})) job.done({why});
    for (const Job& job : std::exchange(inbox_, {})) job.done({why, last_});
  }

  otp::Started on_start(otp::Receipt receipt) {
    claim_ = ledger_->claim([self = caf::actor(&self_)] { caf::anon_send(self, Wake::value); });
    last_ = ledger_->last();
    rebuild_cells(std::move(receipt));
    take_jobs();
    return {};
  }

  void rebuild_cells(otp::Receipt receipt) {
    if (!last_) return;
    reap_and_sow(last_->engine->turnover(World(), last_->world), true, std::move(receipt));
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
    otp::Receipt also;
  };

  otp::Self& self_;
  LedgerPtr ledger_;
  std::shared_ptr<const otp::Roster> siblings_;
  Ledger::Claim claim_ = 0;
  bool superseded_ = false;
  CommitPtr last_;

  std::deque<Job> inbox_;
  std::deque<Job> edits_;
  size_t edits_due_ = 0;
  std::vector<Done> editing_;
  bool writing_ = false;
  std::shared_ptr<std::atomic<bool>> ended_ = std::make_shared<std::atomic<bool>>(false);
  Agenda agenda_;
  Agenda::Time alarm_ = Agenda::Time::max();
  std::weak_ptr<Replies> held_replies_;

  uint64_t epoch_ = 0;
  OpenRoundPtr open_;
  std::vector<std::shared_ptr<Step>> answers_;
  size_t unanswered_ = 0;
  Stopwatch round_time_;
};

}  // namespace

caf::actor spawn_universe(const otp::Family& family, LedgerPtr ledger) {
  return otp::spawn<Universe>(family.supervisor, std::move(ledger), family.siblings);
}

}  // namespace lifed
