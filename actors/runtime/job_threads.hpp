#pragma once

#include <condition_variable>

#include "universe/jobs.hpp"

namespace lifed {

/// Gives each job a thread of its own, so that no job waits for another, even if they block.
///
/// The operating system shares the cores among those threads. Each further job of a universe runs
/// at a lower priority, so that a universe with many jobs gets little more than one with a single
/// job.
class JobThreads {
 public:
  JobThreads() = default;
  ~JobThreads() { wait(); }
  JobThreads(const JobThreads&) = delete;
  JobThreads& operator=(const JobThreads&) = delete;

  /// Fits `JobTable::launch`. Only the daemon's own jobs may exceed `limits::kJobThreads`.
  void launch(const Job& job, JobTable::Work& work);
  /// Returns once no job is running.
  void wait();

 private:
  void end(const std::string& universe);

  std::mutex mutex_;  ///< Guards `running_` and `by_universe_`.
  std::condition_variable idle_;
  size_t running_ = 0;
  std::map<std::string, size_t> by_universe_;
};

}  // namespace lifed
