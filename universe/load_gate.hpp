#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

namespace lifed {

/// Holds clients back from a universe until it has been loaded from the store, or first written to
/// it. Any thread may use it.
class LoadGate {
 public:
  using Waiters = std::vector<std::function<void()>>;

  explicit LoadGate(bool loading) : loading_(loading) {}

  bool is_loading() const { return loading_; }

  /// Calls `ready`, on any thread, once the loading is over. If it is over already, the call is
  /// immediate.
  void when_loaded(std::function<void()> ready) {
    std::unique_lock lock(mutex_);
    if (loading_) return waiters_.push_back(std::move(ready));
    lock.unlock();
    ready();
  }

  /// Ends the loading, and returns the waiting callbacks for the caller to run.
  Waiters open() {
    const std::scoped_lock lock(mutex_);
    loading_ = false;
    return std::exchange(waiters_, {});
  }

 private:
  std::mutex mutex_;  ///< Guards `waiters_`, and writes to `loading_`.
  std::atomic<bool> loading_;
  Waiters waiters_;
};

}  // namespace lifed
