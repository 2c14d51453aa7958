#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace lifed {

/// Runs tasks on the thread that calls `run_until`, which is the *owner*. Helper threads, if there
/// are any, share the parallel tasks with it. Any thread may post.
class TaskLoop {
 public:
  using Task = std::move_only_function<void()>;
  using Time = std::chrono::steady_clock::time_point;

  /// With one thread, it starts none of its own.
  explicit TaskLoop(int threads);
  /// Tasks that have not begun are dropped.
  ~TaskLoop();
  TaskLoop(const TaskLoop&) = delete;
  TaskLoop& operator=(const TaskLoop&) = delete;

  /// For the owner, in order.
  void post(Task task);
  void post_at(Time time, Task task);
  /// For any thread. If it throws, `run_until` throws that.
  void post_parallel(Task task);

  /// Runs tasks until one of the owner's has made `done` true, or until `deadline`. Returns
  /// `done()`.
  bool run_until(const std::function<bool()>& done, Time deadline = Time::max());

 private:
  using Lock = std::unique_lock<std::mutex>;

  void announce(Lock lock);
  void wait_for_post(Lock& lock, Time deadline);
  void help();

  std::mutex mutex_;  ///< Guards the three queues, and `stopping_`.
  std::condition_variable posted_;
  std::atomic<uint64_t> posts_ = 0;
  std::deque<Task> owners_;
  std::deque<Task> parallel_;
  std::multimap<Time, Task> timed_;
  bool stopping_ = false;
  std::vector<std::jthread> helpers_;
};

}  // namespace lifed
