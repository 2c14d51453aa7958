#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

namespace lifed::test {

/// Collects events from other threads, for a test to wait on.
template <class Event>
class Mailbox {
 public:
  void post(Event event) {
    const std::scoped_lock lock(mutex_);
    events_.push_back(std::move(event));
    arrived_.notify_all();
  }

  /// Returns the events since the last call, up to and including the first that `is_last` accepts.
  template <class Predicate>
  std::vector<Event> until(Predicate is_last) {
    std::unique_lock lock(mutex_);
    std::vector<Event> taken;
    while (taken.empty() || !is_last(taken.back())) {
      arrived_.wait(lock, [this] { return next_ < events_.size(); });
      taken.push_back(std::move(events_[next_++]));
    }
    return taken;
  }

  Event next() {
    return until([](const Event&) { return true; }).back();
  }

 private:
  std::mutex mutex_;  ///< Guards `events_` and `next_`.
  std::condition_variable arrived_;
  std::vector<Event> events_;
  size_t next_ = 0;
};

}  // namespace lifed::test
