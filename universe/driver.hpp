#pragma once

#include <deque>

#include "life/base/stopwatch.hpp"
#include "universe/executor.hpp"

namespace lifed {

/// Puts one universe's requests in order, and runs its rounds. It is a plain state machine, used by
/// one thread at a time. The daemon's universe actor holds one, and a `LocalHost` holds one for
/// each universe.
///
/// A driver holds nothing that its successor could not rebuild from the last commit.
class UniverseDriver {
 public:
  UniverseDriver(UniversePtr universe, Executor& executor)
      : universe_(std::move(universe)), executor_(executor) {}
  /// Refuses each request that the driver has taken and not finished. No request is left half done,
  /// since a request takes effect only through a commit.
  ~UniverseDriver();
  UniverseDriver(const UniverseDriver&) = delete;
  UniverseDriver& operator=(const UniverseDriver&) = delete;

  /// Takes the universe over from any earlier driver. `wake` is called, on any thread, whenever
  /// `take_submissions` should be called.
  void claim(std::function<void()> wake);
  /// Takes the requests that wait in the universe's state, and starts on them.
  void take_submissions();

  // The executor calls these.

  /// Takes the finished step of patch `index`. A late or repeated answer is ignored.
  void on_answer(uint64_t epoch, size_t index, std::shared_ptr<Step> step);
  void on_prepared(PreparedEdits edits);
  void on_alarm(Executor::Time time);
  /// Replies to finished ticks, does the edits that waited for the last round, and then begins the
  /// next round. It does nothing while a round or an edit is under way.
  void proceed();

  // What an executor needs in order to start a lost step again.

  /// The last commit that this driver knows of. Null before `claim`.
  const CommitPtr& last() const { return last_; }
  /// The round in progress. Null between rounds.
  const OpenRoundPtr& open_round() const { return open_; }
  bool is_current(uint64_t epoch) const { return open_ && open_->epoch == epoch; }
  bool has_answer(size_t index) const { return answers_[index] != nullptr; }

 private:
  void begin_round(const Count& wanted);
  void end_round();
  void abandon_round();
  bool commit(Commit next);
  void adopt_commit(CommitPtr next);

  void accept(Edit& edit, Submission& submission);
  void accept(Tick& tick, Submission& submission);
  void accept(Run& run, Submission& submission);
  void accept(Pause& pause, Submission& submission);
  void accept(Restore& restore, Submission& submission);
  void accept(Hold& hold, Submission& submission);
  JobPtr add_job(std::string_view kind);
  void stop_cancelled();
  void update_run_job();
  std::optional<Refusal> storage_failure() const;
  void confirm(Done& done);
  void halt(const Refusal& why);
  void set_run(std::optional<Run> run);
  void stop_ticks(const Refusal& why);
  void set_alarm();

  void begin_edits();
  void finish_edits(PreparedEdits edits);
  void take_update();
  void give_up();

  UniversePtr universe_;
  Executor& executor_;
  UniverseState::Claim claim_ = 0;
  bool superseded_ = false;  ///< The driver's claim has lapsed, or the universe has closed.
  CommitPtr last_;

  std::deque<Submission> inbox_;  ///< Requests that have been taken, and not yet accepted.
  TickQueue ticks_;
  Executor::Time alarm_ = Executor::Time::max();  ///< The earliest alarm that is set.

  std::deque<Submission> edits_;  ///< Edits that have been accepted, and not yet begun.
  size_t edits_due_ = 0;          ///< How many of `edits_` go before the next round.
  std::vector<Done> editing_;     ///< The callbacks of the batch that is being prepared.
  bool writing_ = false;          ///< An edit is being stored, so nothing else may be committed.
  JobPtr edit_job_;               ///< Prepares that batch, if the batch is slow.

  JobPtr run_job_;
  Count run_start_;  ///< The generation at which `run_job_` began.
  /// Is set when a tick's or the run's job is cancelled, so that the queue is searched only then.
  std::shared_ptr<std::atomic<bool>> has_cancelled_ = std::make_shared<std::atomic<bool>>(false);

  Transaction holder_ = 0;   ///< While this is set, only that transaction's ticks advance.
  bool owes_round_ = false;  ///< A round is to come before the waiting hold is granted.
  std::vector<Done> holds_;  ///< The callbacks of holds that wait for earlier edits.

  uint64_t epoch_ = 0;
  OpenRoundPtr open_;
  std::vector<std::shared_ptr<Step>> answers_;  ///< By patch index; null until the patch answers.
  size_t unanswered_ = 0;
  Stopwatch round_time_;
};

}  // namespace lifed
