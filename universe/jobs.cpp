#include "universe/jobs.hpp"

#include <algorithm>

namespace lifed {

void Job::cancel(const Refusal& why, Completion stopped) {
  std::unique_lock lock(table_.mutex_);
  if (finished_) return;
  waiting_.push_back(std::move(stopped));
  if (why_) return;
  why_ = why;
  cancelled_ = true;
  lock.unlock();
  if (spec.on_cancel) spec.on_cancel();
}

void Job::finish() {
  std::vector<Completion> dropped_after_the_lock;
  const std::scoped_lock lock(table_.mutex_);
  if (std::exchange(finished_, true)) return;
  table_.jobs_.erase({spec.universe, id});
  dropped_after_the_lock.swap(waiting_);
}

JobPtr JobTable::add(Job::Spec spec) {
  const std::scoped_lock lock(mutex_);
  auto job = std::make_shared<Job>(*this, next_id_++, std::move(spec));
  jobs_[{job->spec.universe, job->id}] = job;
  return job;
}

void JobTable::start(const JobPtr& job, Work work,
                     const std::function<void(const Refusal&)>& refuse) {
  Work supervised = [this, job, work = std::move(work), refuse]() mutable {
    std::optional<Refusal> failure;
    try {
      failure = refusal_of(work);
    } catch (const std::exception& bug) {
      if (on_crash) on_crash(*job, bug.what());
      failure = Refusal(Code::restarted, std::string("the job has crashed: ") + bug.what());
    }
    work = nullptr;
    job->finish();
    if (failure) refuse(*failure);
  };
  if (const auto failure = refusal_of([&] { launch(*job, supervised); })) {
    job->finish();
    refuse(*failure);
  }
}

std::vector<JobPtr> JobTable::list() const {
  std::vector<JobPtr> all;
  std::unique_lock lock(mutex_);
  for (const auto& [key, weak] : jobs_) {
    if (JobPtr job = weak.lock()) all.push_back(std::move(job));
  }
  lock.unlock();
  std::ranges::sort(all, {}, &Job::id);
  return all;
}

std::vector<JobPtr> JobTable::list(const std::string& universe) const {
  std::vector<JobPtr> own;
  const std::scoped_lock lock(mutex_);
  for (auto at = jobs_.lower_bound({universe, 0}); at != jobs_.end() && at->first.first == universe;
       ++at) {
    if (JobPtr job = at->second.lock()) own.push_back(std::move(job));
  }
  return own;
}

size_t JobTable::count(const std::string& universe) const {
  return std::ranges::count_if(list(universe),
                               [](const JobPtr& job) { return job->spec.stop != Stop::never; });
}

void JobTable::cancel(const std::string& universe, Stop stop, const Refusal& why) const {
  for (const JobPtr& job : list(universe)) {
    if (job->spec.stop >= stop) job->cancel(why);
  }
}

}  // namespace lifed
