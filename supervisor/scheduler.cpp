// CAF's work sharing, with two changes. Waking a thread takes longer than a whole tick of a small
// pattern, so a chain of messages stays on the thread where it began, and a thread that runs out of
// work keeps looking for a moment before it sleeps.

#include "supervisor/scheduler.hpp"

#include <caf/actor_system.hpp>
#include <caf/policy/unprofiled.hpp>
#include <caf/scheduler/coordinator.hpp>

#include "supervisor/ready_queue.hpp"
#include "supervisor/time_slice.hpp"

namespace lifed::otp {
namespace {

using Clock = std::chrono::steady_clock;

/// How long a chain of messages keeps its thread while other actors wait. It is enough for a small
/// pattern's whole tick.
constexpr std::chrono::microseconds kChainTime{200};
/// Actors go ahead of jobs' threads when they are woken, and spare threads ahead of both.
constexpr std::chrono::microseconds kTimeSlice{600};
constexpr std::chrono::microseconds kSpareTimeSlice{300};

/// The scheduling policy. Its members have the names that `caf::scheduler::coordinator` requires.
class Policy : public caf::policy::unprofiled {
 public:
  struct coordinator_data {  // NOLINT(readability-identifier-naming)
    explicit coordinator_data(caf::scheduler::abstract_coordinator* /*unused*/) {}
    ReadyQueue queue;
    size_t regular_threads = 0;  ///< The threads after these are spare.
  };
  struct worker_data {  // NOLINT(readability-identifier-naming)
    explicit worker_data(caf::scheduler::abstract_coordinator* /*unused*/) {}
    /// The actor that this thread made ready most recently. It is kept out of the shared queue,
    /// since this thread will soon be free to run it.
    caf::resumable* next = nullptr;
    bool started = false;
    bool yielded = false;  ///< `next` has just had its turn, and has asked for another.
    /// When the chain that `next` belongs to must give way. It is set once another actor waits.
    std::optional<Clock::time_point> chain_end;
  };

  void central_enqueue(auto* coordinator, caf::resumable* job) {
    d(coordinator).queue.push(job, true);
  }
  void external_enqueue(auto* worker, caf::resumable* job) { queue_of(worker).push(job, false); }

  void internal_enqueue(auto* worker, caf::resumable* job) {
    if (caf::resumable* earlier = std::exchange(d(worker).next, job))
      queue_of(worker).push(earlier, false);
  }
  void resume_job_later(auto* worker, caf::resumable* job) {
    internal_enqueue(worker, job);
    d(worker).yielded = true;
  }

  caf::resumable* dequeue(auto* worker) {
    ReadyQueue& queue = queue_of(worker);
    worker_data& own = d(worker);
    const bool spare = worker->id() >= d(worker->parent()).regular_threads;
    if (!std::exchange(own.started, true)) ask_for_time_slice(spare ? kSpareTimeSlice : kTimeSlice);
    caf::resumable* next = std::exchange(own.next, nullptr);
    const bool yielded = std::exchange(own.yielded, false);
    if (next != nullptr && !spare && queue.empty()) return next;
    if (next != nullptr && !yielded) {
      const Clock::time_point now = Clock::now();
      if (!own.chain_end) own.chain_end = now + kChainTime;
      if (now < *own.chain_end) return next;
    }
    own.chain_end.reset();
    if (!spare) return next != nullptr ? queue.rotate(next) : queue.pop();
    if (next != nullptr) queue.push(next, false);
    return queue.pop_if_held_up();
  }

  void foreach_resumable(auto* worker, auto action) {
    if (d(worker).next != nullptr) action(d(worker).next);
  }
  void foreach_central_resumable(auto* coordinator, auto action) {
    for (caf::resumable* job : d(coordinator).queue.drain()) action(job);
  }

 private:
  static ReadyQueue& queue_of(auto* worker) { return d(worker->parent()).queue; }
};

/// CAF's coordinator, with a clock that never cancels timeouts. As each actor ends, CAF would wake
/// the clock's thread to cancel them, which costs more than the rest of a cell actor's life. A
/// timeout that is left to expire is dropped, like any message to an actor that has ended.
class Coordinator final : public caf::scheduler::coordinator<Policy> {
 public:
  Coordinator(caf::actor_system& system, int regular_threads) : coordinator(system) {
    data().regular_threads = regular_threads;
  }

 private:
  using ActorClock = caf::detail::thread_safe_actor_clock;

  struct QuietClock final : ActorClock {
    void cancel_timeouts(caf::abstract_actor* /*actor*/) override {}
  };

  void start() override {
    ticking_ = std::thread([this] { quiet_clock_.run_dispatch_loop(); });
    coordinator::start();
  }
  void stop() override {
    data().queue.release_spares();
    coordinator::stop();
    quiet_clock_.cancel_dispatch_loop();
    ticking_.join();
  }
  ActorClock& clock() noexcept override { return quiet_clock_; }

  QuietClock quiet_clock_;
  std::thread ticking_;
};

}  // namespace

void configure_scheduler(caf::actor_system_config& config, int threads, int spare_threads) {
  config.set("scheduler.max-threads", threads + spare_threads);
  config.set("scheduler.max-throughput", 256);
  config.module_factories.emplace_back(
      [threads](caf::actor_system& system) { return new Coordinator(system, threads); });
}

}  // namespace lifed::otp
