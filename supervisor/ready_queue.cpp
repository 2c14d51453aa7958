#include "supervisor/ready_queue.hpp"

#include <thread>
#include <utility>

namespace lifed::otp {
namespace {

constexpr std::chrono::microseconds kSpinTime{100};
/// Longer than a slice of ordinary work.
constexpr std::chrono::milliseconds kHeldUpTime{2};

}  // namespace

/// Spins briefly before it blocks, because the lock is held for nanoseconds and sleeping on it
/// costs microseconds.
ReadyQueue::Lock ReadyQueue::acquire() {
  for (int tries = 0; tries < 100; ++tries) {
    if (mutex_.try_lock()) return {mutex_, std::adopt_lock};
  }
  return Lock(mutex_);
}

void ReadyQueue::push(Actor actor, bool urgent) {
  Lock lock = acquire();
  (urgent ? urgent_ : others_).push_back(actor);
  const bool wake = ++size_ > looking_;
  const bool watch = size_ > looking_ + sleeping_ && !std::exchange(watched_, true);
  wants_watcher_ = wants_watcher_ || watch;
  lock.unlock();
  if (wake) ready_.notify_one();
  if (watch) crowded_.notify_one();
}

ReadyQueue::Actor ReadyQueue::take() {
  took_urgent_ = others_.empty() || (!urgent_.empty() && !took_urgent_);
  std::deque<Actor>& from = took_urgent_ ? urgent_ : others_;
  const Actor actor = from.front();
  from.pop_front();
  --size_;
  ++taken_;
  return actor;
}

ReadyQueue::Actor ReadyQueue::rotate(Actor actor) {
  const Lock lock = acquire();
  others_.push_back(actor);
  ++size_;
  return take();
}

ReadyQueue::Actor ReadyQueue::pop() {
  Lock lock = acquire();
  if (!empty()) return take();
  ++looking_;
  lock.unlock();
  const auto has_found = [&] {
    if (empty() || !lock.try_lock()) return false;
    if (empty()) lock.unlock();
    return lock.owns_lock();
  };
  if (!spin_.look_for(kSpinTime, has_found)) lock.lock();
  --looking_;
  ++sleeping_;
  ready_.wait(lock, [this] { return !empty(); });
  --sleeping_;
  return take();
}

ReadyQueue::Actor ReadyQueue::pop_if_held_up() {
  Lock lock(mutex_);
  for (;;) {
    crowded_.wait(lock, [this] { return wants_watcher_ || spares_released_; });
    if (spares_released_) break;
    wants_watcher_ = false;
    while (!empty()) {
      const uint64_t taken = taken_;
      lock.unlock();
      std::this_thread::sleep_for(kHeldUpTime);
      lock.lock();
      if (empty() || taken_ != taken) continue;
      // Another spare thread takes over the watch, in case this one is held up too.
      wants_watcher_ = true;
      crowded_.notify_one();
      return take();
    }
    watched_ = false;
  }
  lock.unlock();
  return pop();
}

void ReadyQueue::release_spares() {
  const Lock lock(mutex_);
  spares_released_ = true;
  crowded_.notify_all();
}

std::deque<ReadyQueue::Actor> ReadyQueue::drain() {
  const Lock lock(mutex_);
  size_ = 0;
  others_.append_range(std::exchange(urgent_, {}));
  return std::exchange(others_, {});
}

}  // namespace lifed::otp
