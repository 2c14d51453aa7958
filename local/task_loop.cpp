#include "local/task_loop.hpp"

#include <utility>

namespace lifed {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kSpinTime{100};

TaskLoop::Task take_first(std::deque<TaskLoop::Task>& tasks) {
  TaskLoop::Task task = std::move(tasks.front());
  tasks.pop_front();
  return task;
}

}  // namespace

TaskLoop::TaskLoop(int threads) {
  for (int i = 1; i < threads; ++i) helpers_.emplace_back([this] { help(); });
}

TaskLoop::~TaskLoop() {
  Lock lock(mutex_);
  stopping_ = true;
  announce(std::move(lock));
}

void TaskLoop::post(Task task) {
  Lock lock(mutex_);
  owner_tasks_.push_back(std::move(task));
  announce(std::move(lock));
}

void TaskLoop::post_at(Time time, Task task) {
  Lock lock(mutex_);
  timed_.emplace(time, std::move(task));
  announce(std::move(lock));
}

void TaskLoop::post_parallel(Task task) {
  Lock lock(mutex_);
  parallel_.push_back(std::move(task));
  announce(std::move(lock));
}

void TaskLoop::announce(Lock lock) {
  ++posts_;
  lock.unlock();
  posted_.notify_all();
}

void TaskLoop::wait_for_post(Lock& lock, Time deadline) {
  const uint64_t seen = posts_;
  lock.unlock();
  spin_.look_for(kSpinTime, [&] { return posts_ != seen; });
  lock.lock();
  posted_.wait_until(lock, deadline, [&] { return posts_ != seen; });
}

bool TaskLoop::run_until(const std::function<bool()>& done, Time deadline) {
  while (!done()) {
    const Time now = Clock::now();
    if (now >= deadline) return false;
    Lock lock(mutex_);
    while (!timed_.empty() && timed_.begin()->first <= now)
      owner_tasks_.push_back(std::move(timed_.extract(timed_.begin()).mapped()));
    if (owner_tasks_.empty() && parallel_.empty()) {
      wait_for_post(lock, timed_.empty() ? deadline : std::min(deadline, timed_.begin()->first));
      continue;
    }
    Task task = take_first(owner_tasks_.empty() ? parallel_ : owner_tasks_);
    lock.unlock();
    task();
  }
  return true;
}

void TaskLoop::help() {
  for (Lock lock(mutex_); !stopping_;) {
    if (parallel_.empty()) {
      wait_for_post(lock, Time::max());
      continue;
    }
    Task task = take_first(parallel_);
    lock.unlock();
    try {
      std::exchange(task, nullptr)();
    } catch (...) {
      post([thrown = std::current_exception()] { std::rethrow_exception(thrown); });
    }
    lock.lock();
  }
}

}  // namespace lifed
