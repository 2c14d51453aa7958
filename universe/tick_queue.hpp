#pragma once

#include <deque>

#include "universe/commit.hpp"

namespace lifed {

/// Decides how far a universe goes next, for its clients' ticks or for a run. A plain state
/// machine: it has no actor, and is told the time.
class TickQueue {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// A tick that is over, and whom to tell.
  struct FinishedTick {
    Done done;
    CommitPtr before;
  };

  bool has_ticks() const { return !ticks_.empty(); }
  void add(Tick tick, Done done);
  /// Forgets the rest of the current step, as when a run is replaced.
  void restart_run();

  /// The generations to go before the next reply or rest. Zero if there is nothing to do now.
  Count wanted(const CommitPtr& last, Time now);
  /// When a run's next step is due.
  Time due() const { return due_; }

  /// Counts generations that have been committed.
  void advance(const Count& generations);
  /// A run is flat out on a sleeping board, and would burn a core only to count.
  void rest(Time now);

  /// Removes the first tick, if it has gone all its generations.
  std::optional<FinishedTick> take_finished(const CommitPtr& last);
  /// Removes the first tick, however far it got.
  FinishedTick take_first();

 private:
  struct Ticket {
    Tick left;
    Done done;
    CommitPtr before;
  };

  void note_start(const CommitPtr& last);

  std::deque<Ticket> ticks_;
  Count step_left_;
  Time due_;
};

/// Whether a commit's run has come to its `until`.
bool run_is_over(const Commit& commit);

}  // namespace lifed
