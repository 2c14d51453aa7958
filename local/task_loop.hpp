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

#include "life/base/idle_spin.hpp"

namespace lifed {

/// Runs tasks on the thread that calls `run_until`, which is the *owner*. Helper threads, if there
/// are any, share the parallel tasks with it. Any thread may post.
class TaskLoop {
 public:
  using Task = std::move_only_function<void()>;
  using Time = std::chrono::steady_clock::time_point;

  /// Starts `threads - 1` helper threads.
  explicit TaskLoop(int threads);
  /// Tasks that have not begun are dropped.
  ~TaskLoop();
  TaskLoop(const TaskLoop&) = delete;
  TaskLoop& operator=(const TaskLoop&) = delete;

  /// Queues a task for the owner, which runs such tasks in order.
  void post(Task task);
  /// Queues a task for the owner to run once `time` has come.
  void post_at(Time time, Task task);
  /// Queues a task for the owner or any helper. If the task throws, `run_until` throws the
  /// exception.
  void post_parallel(Task task);

  /// Runs tasks until `done` returns true, or until `deadline`. Returns false if the deadline came
  /// first. `done` is checked only between the tasks that the owner runs.
  bool run_until(const std::function<bool()>& done, Time deadline = Time::max());

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// How a post reaches threads that are spinning or asleep.
  struct Signal {
    void announce() {
      ++posts;
      posted.notify_one();
    }

    std::atomic<uint64_t> posts = 0;
    std::condition_variable posted;
  };

  void wait_for_post(Signal& signal, Lock& lock, Time deadline);
  void help();

  const size_t most_helpers_;
  IdleSpin spin_;
  std::mutex mutex_;  ///< Guards all the members below.
  Signal for_owner_;
  Signal for_helpers_;
  std::deque<Task> owner_tasks_;
  std::deque<Task> parallel_;
  std::multimap<Time, Task> timed_;
  bool in_owner_task_ = false;
  size_t idle_helpers_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> helpers_;  ///< Each is started when there is first work for it.
};

}  // namespace lifed
