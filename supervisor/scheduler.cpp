// CAF's work sharing, with two changes. Waking a thread takes longer than a whole tick of a small
// pattern, so a chain of messages stays on the thread where it began, and a thread that runs out of
// work keeps looking for a moment before it sleeps.

#include "supervisor/scheduler.hpp"

#include <atomic>
#include <caf/actor_system.hpp>
#include <caf/policy/unprofiled.hpp>
#include <caf/scheduler/coordinator.hpp>
#include <condition_variable>
#include <deque>
#include <mutex>

namespace lifed::otp {
namespace {

/// The actors that are ready to run, in order.
class ReadyQueue {
 public:
  bool empty() const { return size_.load(std::memory_order_relaxed) == 0; }

  void push(caf::resumable* job) {
    std::unique_lock lock = acquire();
    jobs_.push_back(job);
    size_ = jobs_.size();
    const bool wake = jobs_.size() > looking_;
    lock.unlock();
    if (wake) ready_.notify_one();
  }

  /// Puts `job` at the back, and takes the one at the front.
  caf::resumable* rotate(caf::resumable* job) {
    const std::unique_lock lock = acquire();
    jobs_.push_back(job);
    return take();
  }

  caf::resumable* pop() {
    std::unique_lock lock = acquire();
    if (!jobs_.empty()) return take();
    const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
    const auto has_time = [&] { return std::chrono::steady_clock::now() < deadline; };
    while (jobs_.empty() && has_time()) {
      ++looking_;
      lock.unlock();
      while ((empty() || !lock.try_lock()) && has_time()) std::this_thread::yield();
      if (!lock.owns_lock()) lock.lock();
      --looking_;
    }
    ready_.wait(lock, [this] { return !jobs_.empty(); });
    return take();
  }

  std::deque<caf::resumable*> drain() {
    const std::scoped_lock lock(mutex_);
    size_ = 0;
    return std::exchange(jobs_, {});
  }

 private:
  static constexpr std::chrono::microseconds kSpinTime{100};

  /// Spins briefly before it blocks, because the lock is held for nanoseconds and sleeping on it
  /// costs microseconds.
  std::unique_lock<std::mutex> acquire() {
    for (int tries = 0; tries < 100; ++tries) {
      if (mutex_.try_lock()) return {mutex_, std::adopt_lock};
    }
    return std::unique_lock(mutex_);
  }

  caf::resumable* take() {
    caf::resumable* job = jobs_.front();
    jobs_.pop_front();
    size_ = jobs_.size();
    return job;
  }

  std::mutex mutex_;  ///< Guards `jobs_` and `looking_`, and writes to `size_`.
  std::condition_variable ready_;
  std::deque<caf::resumable*> jobs_;
  std::atomic<size_t> size_ = 0;  ///< The size of `jobs_`, for reading without the lock.
  size_t looking_ = 0;  ///< How many threads are spinning in `pop`, and so need no waking.
};

/// The scheduling policy. Its members have the names that `caf::scheduler::coordinator` requires.
class Policy : public caf::policy::unprofiled {
 public:
  struct coordinator_data {  // NOLINT(readability-identifier-naming)
    explicit coordinator_data(caf::scheduler::abstract_coordinator* /*unused*/) {}
    ReadyQueue queue;
  };
  struct worker_data {  // NOLINT(readability-identifier-naming)
    explicit worker_data(caf::scheduler::abstract_coordinator* /*unused*/) {}
    /// The actor that this thread made ready most recently. It is kept out of the shared queue,
    /// since this thread will soon be free to run it.
    caf::resumable* next = nullptr;
  };

  void central_enqueue(auto* coordinator, caf::resumable* job) { d(coordinator).queue.push(job); }
  void external_enqueue(auto* worker, caf::resumable* job) { queue_of(worker).push(job); }

  void internal_enqueue(auto* worker, caf::resumable* job) {
    if (caf::resumable* earlier = std::exchange(d(worker).next, job))
      queue_of(worker).push(earlier);
  }
  void resume_job_later(auto* worker, caf::resumable* job) { internal_enqueue(worker, job); }

  caf::resumable* dequeue(auto* worker) {
    ReadyQueue& queue = queue_of(worker);
    caf::resumable* next = std::exchange(d(worker).next, nullptr);
    if (next == nullptr) return queue.pop();
    return queue.empty() ? next : queue.rotate(next);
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
  using coordinator::coordinator;

 private:
  using Clock = caf::detail::thread_safe_actor_clock;

  struct QuietClock final : Clock {
    void cancel_timeouts(caf::abstract_actor* /*actor*/) override {}
  };

  void start() override {
    ticking_ = std::thread([this] { quiet_clock_.run_dispatch_loop(); });
    coordinator::start();
  }
  void stop() override {
    coordinator::stop();
    quiet_clock_.cancel_dispatch_loop();
    ticking_.join();
  }
  Clock& clock() noexcept override { return quiet_clock_; }

  QuietClock quiet_clock_;
  std::thread ticking_;
};

}  // namespace

void configure_scheduler(caf::actor_system_config& config, int threads) {
  config.set("scheduler.max-threads", threads);
  config.set("scheduler.max-throughput", 256);
  config.module_factories.emplace_back(
      [](caf::actor_system& system) { return new Coordinator(system); });
}

}  // namespace lifed::otp
