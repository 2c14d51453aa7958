#pragma once

#include <deque>

#include "life/base/stopwatch.hpp"
#include "universe/executor.hpp"

namespace lifed {

/// Puts a universe's jobs in order, and runs its rounds. It is a plain state machine for one thread
/// at a time: the daemon's universe actor holds one, and so does a `LocalHost`.
///
/// It holds nothing that a successor could not rebuild from the last commit.
class UniverseDriver {
 public:
  UniverseDriver(UniversePtr universe, Executor& executor)
      : universe_(std::move(universe)), executor_(executor) {}
  /// Answers each job that it has taken. None is half done, since a job takes effect only through a
  /// commit.
  ~UniverseDriver();
  UniverseDriver(const UniverseDriver&) = delete;
  UniverseDriver& operator=(const UniverseDriver&) = delete;

  /// Takes the universe over from any earlier driver. `wake` is called, on any thread, when
  /// `take_jobs` is due.
  void claim(std::function<void()> wake);
  void take_jobs();

  // What the executor calls.

  void on_answer(uint64_t epoch, size_t index, std::shared_ptr<Step> step);
  void on_prepared(PreparedEdits edits);
  void on_alarm(Executor::Time time);
  /// Answers finished ticks, then does the edits that waited for the last round, and then begins
  /// the next round.
  void proceed();

  // What an executor needs in order to start a lost step again.

  /// Null before `claim`.
  const CommitPtr& last() const { return last_; }
  /// Null between rounds.
  const OpenRoundPtr& open_round() const { return open_; }
  bool is_current(uint64_t epoch) const { return open_ && open_->epoch == epoch; }
  bool has_answer(size_t index) const { return answers_[index] != nullptr; }

 private:
  void begin_round(const Count& wanted);
  void end_round();
  void abandon_round();
  bool commit(Commit next);
  void follow(CommitPtr next);

  void accept(Edit edit, Done& done);
  void accept(Tick tick, Done& done);
  void accept(Run run, Done& done);
  void accept(Pause pause, Done& done);
  void accept(Restore restore, Done& done);
  std::optional<Refusal> storage_failure() const;
  void confirm(Done& done);
  void halt(const Refusal& why);
  void set_run(std::optional<Run> run);
  void stop_ticks(const Refusal& why);
  void set_alarm();

  void begin_edits();
  void finish_edits(PreparedEdits edits);
  void take_news();
  void give_up();

  UniversePtr universe_;
  Executor& executor_;
  UniverseState::Claim claim_ = 0;
  bool superseded_ = false;  ///< Its claim has lapsed, or the universe has closed.
  CommitPtr last_;

  std::deque<Job> inbox_;
  TickQueue ticks_;
  Executor::Time alarm_ = Executor::Time::max();

  std::deque<Job> edits_;
  size_t edits_due_ = 0;       ///< How many of `edits_` go before the next round.
  std::vector<Done> editing_;  ///< For the batch that is being prepared.
  bool writing_ = false;
  std::shared_ptr<std::atomic<bool>> ended_ = std::make_shared<std::atomic<bool>>(false);

  uint64_t epoch_ = 0;
  OpenRoundPtr open_;
  std::vector<std::shared_ptr<Step>> answers_;
  size_t unanswered_ = 0;
  Stopwatch round_time_;
};

}  // namespace lifed
