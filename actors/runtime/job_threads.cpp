#include "actors/runtime/job_threads.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <bit>
#include <thread>

#include "life/base/limits.hpp"

namespace lifed {
namespace {

/// How much nicer than the daemon a universe's `nth` job is. Five steps leave a third of the time,
/// and are added each time `nth` doubles.
int niceness(size_t nth) { return 5 * (std::bit_width(nth) - 1); }

}  // namespace

void JobThreads::launch(const Job& job, JobTable::Work& work) {
  std::unique_lock lock(mutex_);
  if (running_ >= limits::kJobThreads && job.spec.stop != Stop::never)
    throw Refusal(Code::limit, fmt::format("there are already {} jobs", limits::kJobThreads));
  ++running_;
  const int nicer = job.spec.universe.empty() ? 0 : niceness(by_universe_[job.spec.universe] + 1);
  ++by_universe_[job.spec.universe];
  lock.unlock();

  const auto shared = std::make_shared<JobTable::Work>(std::move(work));
  try {
    std::thread([this, shared, nicer, universe = job.spec.universe] {
      // On Linux this affects the calling thread alone.
      std::ignore = nice(nicer);
      std::exchange(*shared, nullptr)();
      end(universe);
    }).detach();
  } catch (const std::system_error& failure) {
    work = std::move(*shared);
    end(job.spec.universe);
    throw Refusal(Code::limit, fmt::format("cannot start a thread: {}", failure.what()));
  }
}

void JobThreads::end(const std::string& universe) {
  const std::scoped_lock lock(mutex_);
  if (--by_universe_[universe] == 0) by_universe_.erase(universe);
  if (--running_ == 0) idle_.notify_all();
}

void JobThreads::wait() {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [this] { return running_ == 0; });
}

}  // namespace lifed
