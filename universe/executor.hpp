#pragma once

#include <atomic>

#include "universe/revision.hpp"
#include "universe/tick_queue.hpp"

namespace lifed {

/// A round in progress. The driver shares it with whatever runs its steps.
struct OpenRound {
  uint64_t epoch = 0;  ///< Tells this round's answers from late answers to earlier ones.
  std::unique_ptr<Round> round;
  std::atomic<bool> abandoned = false;  ///< Its steps may stop, and need not answer.
};
using OpenRoundPtr = std::shared_ptr<OpenRound>;

/// What a `UniverseDriver` needs from the threads or actors that it runs on. Each function returns
/// at once, and any call back to the driver comes later, on the driver's own thread.
class Executor {
 public:
  using Time = TickQueue::Time;

  /// Runs the step of each of the round's patches, and gives each to `UniverseDriver::on_answer`.
  virtual void start_steps(const OpenRoundPtr& open) = 0;
  /// Runs work that takes long, and gives its result to `UniverseDriver::on_prepared`.
  virtual void prepare_in_background(std::move_only_function<PreparedEdits()> prepare) = 0;
  /// Calls `UniverseDriver::proceed` when other work has had a turn.
  virtual void proceed_soon() = 0;
  /// Calls `UniverseDriver::on_alarm` with this time, when it has come.
  virtual void set_alarm(Time time) = 0;
  virtual Time now() const = 0;

  /// Hears of each commit. The actor tree reaps and sows its cell actors here.
  virtual void on_commit(const Commit& /*before*/, const Commit& /*after*/) {}
  /// Sends a reply once all that `on_commit` has begun is done.
  virtual void reply(PendingReply reply) { std::move(reply).send(); }

 protected:
  ~Executor() = default;
};

}  // namespace lifed
