#pragma once

#include <atomic>
#include <chrono>
#include <thread>

namespace lifed {

/// Lets an idle thread look for work for a moment before it sleeps, because to sleep and be woken
/// takes longer than a small pattern's whole tick.
///
/// If other threads want the core, spinning does harm: a thread that has yielded waits out
/// another's whole time slice, whereas one that is woken runs at once. So after a long yield there
/// is no spinning for a while.
class IdleSpin {
 public:
  using Clock = std::chrono::steady_clock;

  /// Returns true as soon as `found_work()` does, or false once `time` has passed.
  bool look_for(Clock::duration time, const auto& found_work) {
    using namespace std::chrono_literals;
    Clock::time_point now = Clock::now();
    if (now < rest_until_.load(std::memory_order_relaxed)) return false;
    for (const Clock::time_point end = now + time; now < end;) {
      if (found_work()) return true;
      const Clock::time_point before = Clock::now();
      std::this_thread::yield();
      now = Clock::now();
      if (now - before > 1ms) rest_until_ = now + 50 * (now - before);
    }
    return false;
  }

 private:
  std::atomic<Clock::time_point> rest_until_{};
};

}  // namespace lifed
