#pragma once

#include <deque>

#include "universe/commit.hpp"
#include "universe/jobs.hpp"

namespace lifed {

/// Decides how many generations a universe advances next, for its clients' ticks or for a run. It
/// is a plain state machine, and is told the time by its caller.
class TickQueue {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// A tick that has left the queue: its callback, and its first commit if it asked for that.
  struct FinishedTick {
    Done done;
    CommitPtr before;
  };

  bool has_ticks() const { return !ticks_.empty(); }
  /// The job, which may be null, is told of the tick's progress, and is finished with it.
  void add(Tick tick, Done done, JobPtr job = nullptr, Transaction transaction = 0);
  /// Moves a transaction's first tick ahead of all others. Returns false if it has none.
  bool put_first(Transaction transaction);
  /// Removes the ticks whose jobs have been cancelled, and answers them. Returns whether the first
  /// tick was one of them.
  bool refuse_cancelled(const CommitPtr& last);
  /// Forgets the rest of the run's current step, and makes the next step due at once.
  void restart_run();

  /// The generations left in the first tick, or else in the run's current step. It begins the run's
  /// next step if that is due. Returns zero if there is nothing to do yet.
  Count wanted(const CommitPtr& last, Time now);
  /// When a run's next step is due.
  Time due() const { return due_; }

  /// Counts committed generations against the first tick, or else against the run's current step.
  void advance(const Count& generations);
  /// Delays the run's next step by a millisecond. Without this, a flat-out run on a sleeping board
  /// would use a whole core just to count generations.
  void rest(Time now);

  /// Removes and returns the first tick, if it has no generations left.
  std::optional<FinishedTick> take_finished(const CommitPtr& last);
  /// Removes and returns the first tick, finished or not.
  FinishedTick take_first();

 private:
  struct TickEntry {
    Tick left;
    Done done;
    JobPtr job;
    Transaction transaction;
    CommitPtr before{};
    double generations_done = 0;

    bool is_cancelled() const { return job && job->is_cancelled(); }
  };

  void note_start(const CommitPtr& last);

  std::deque<TickEntry> ticks_;
  Count step_left_;  ///< The generations left in the run's current step.
  Time due_;
};

/// Whether a commit has a run that has reached its `until` generation.
bool run_is_over(const Commit& commit);

}  // namespace lifed
