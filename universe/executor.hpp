#pragma once

#include <atomic>

#include "universe/revision.hpp"
#include "universe/tick_queue.hpp"

namespace lifed {

/// A round in progress. The driver shares it with whatever runs its steps.
struct OpenRound {
  uint64_t epoch = 0;  ///< Tells this round's answers from late answers to earlier ones.
  std::unique_ptr<Round> round;
  std::atomic<bool> abandoned = false;  ///< Once this is set, the steps may stop without answering.
};
using OpenRoundPtr = std::shared_ptr<OpenRound>;

/// What a `UniverseDriver` needs from the threads or actors that it runs on. Each function returns
/// at once, and any call back to the driver comes later, on the driver's own thread.
class Executor {
 public:
  using Time = TickQueue::Time;

  /// Runs a step for each of the round's patches, and passes each finished step to
  /// `UniverseDriver::on_answer`.
  virtual void start_steps(const OpenRoundPtr& open) = 0;
  /// Returns a function that any thread may call, and that passes a job's result to
  /// `UniverseDriver::on_prepared`, unless the driver has gone by then.
  virtual std::function<void(PreparedEdits)> prepared_edits_receiver() = 0;
  /// Calls `UniverseDriver::proceed` when other work has had a turn.
  virtual void proceed_soon() = 0;
  /// Calls `UniverseDriver::on_alarm(time)` once `time` has come.
  virtual void set_alarm(Time time) = 0;
  virtual Time now() const = 0;

  /// Is called when the driver moves on to a new commit. The universe actor reaps and sows its cell
  /// actors here.
  virtual void on_commit(const Commit& /*before*/, const Commit& /*after*/) {}
  /// Sends a reply, once any work that `on_commit` began has finished.
  virtual void reply(PendingReply reply) { std::move(reply).send(); }

 protected:
  ~Executor() = default;
};

}  // namespace lifed
