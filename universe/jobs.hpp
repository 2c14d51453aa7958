#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "life/base/completion.hpp"
#include "life/base/refusal.hpp"
#include "life/base/stopwatch.hpp"

// A *job* is work that may take long: a tick, a run, a slow edit, an analysis, a long read, or the
// daemon's own loading and moving of cells. Jobs can be listed and stopped.

namespace lifed {

class JobTable;

/// What can stop a job. Dropping its universe stops any job but the daemon's own.
enum class Stop {
  never,   ///< It is the daemon's own work, which no client may stop.
  cancel,  ///< `cancel` stops it.
  pause,   ///< `cancel` and `pause` stop it.
};

/// A job's entry in the table. Any thread may use it.
class Job {
 public:
  struct Spec {
    std::string_view kind;  ///< A string that lasts for ever, such as the name of a command.
    std::string universe;   ///< Empty if it belongs to none.
    Stop stop = Stop::cancel;
    /// Is called after `cancel`, for a job that is not in the habit of calling `check`.
    std::function<void()> on_cancel{};
  };

  Job(JobTable& table, uint64_t id, Spec spec) : id(id), spec(std::move(spec)), table_(table) {}
  ~Job() { finish(); }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  /// Asks the job to stop. `stopped` is dropped when it has. Only the first reason counts.
  void cancel(const Refusal& why, Completion stopped = {});
  bool is_cancelled() const { return cancelled_; }
  /// Only a cancelled job has a reason.
  const Refusal& why_cancelled() const { return *why_; }
  /// Throws the reason if the job has been cancelled. Long work calls this often.
  void check() const {
    if (cancelled_) throw Refusal(*why_);
  }
  /// Takes the job off the table. Call it before replying, so that the client no longer finds it.
  void finish();

  double seconds() const { return age_.seconds(); }

  const uint64_t id;
  const Spec spec;
  /// How much is done, from 0 to 1. It is negative if that is not known.
  std::atomic<double> progress = -1;

 private:
  JobTable& table_;
  Stopwatch age_;
  std::atomic<bool> cancelled_ = false;
  std::optional<Refusal> why_;  ///< Is set once, before `cancelled_`.
  bool finished_ = false;
  std::vector<Completion> waiting_;
};
using JobPtr = std::shared_ptr<Job>;

/// All of a host's jobs. Any thread may use it.
class JobTable {
 public:
  using Work = std::move_only_function<void()>;

  /// Lists a job that its owner runs, until the job is finished or destroyed.
  JobPtr add(Job::Spec spec);
  /// Runs a job's work away from the threads that step and serve. If `work` throws, or the job
  /// cannot start, the job is finished and `refuse` is given the reason.
  void start(const JobPtr& job, Work work, const std::function<void(const Refusal&)>& refuse);

  /// The jobs in order of their ids.
  std::vector<JobPtr> list() const;
  std::vector<JobPtr> list(const std::string& universe) const;
  /// How many of a universe's jobs a client could stop.
  size_t count(const std::string& universe) const;
  /// Cancels those of a universe's jobs that `stop` can stop.
  void cancel(const std::string& universe, Stop stop, const Refusal& why) const;

  /// Runs work on a thread, or throws a refusal and leaves `work` as it was. The host sets it.
  std::function<void(const Job&, Work& work)> launch;
  /// Hears of a job that has failed with anything but a refusal, which is a bug.
  std::function<void(const Job&, const std::string& reason)> on_crash;

 private:
  friend Job;

  /// Guards `next_id_` and `jobs_`, and each job's `why_`, `finished_` and `waiting_`.
  mutable std::mutex mutex_;
  uint64_t next_id_ = 1;
  /// By universe and id.
  std::map<std::pair<std::string_view, uint64_t>, std::weak_ptr<Job>> jobs_;
};

}  // namespace lifed
