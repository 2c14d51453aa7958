#include "actors/runtime/listing.hpp"

#include <fmt/format.h>

#include <sstream>

#include "actors/messages.hpp"

namespace lifed {
namespace {

void add_lines(const otp::ChildTable& child_table, const std::string& prefix,
               const std::string& universe, size_t most, std::string& lines) {
  for (size_t listed = 0; const auto& [name, entry] : child_table.list()) {
    if (!universe.empty() && prefix == kUniversesName + '/' && name != universe) continue;
    if (listed++ == most) break;
    lines += fmt::format("{}{} restarts={} kind={} running={:d}", prefix, name, entry.restarts,
                         entry.children ? "supervisor" : "worker", entry.actor != nullptr);
    lines += entry.children ? fmt::format(" children={}\n", entry.children->size()) : "\n";
    if (entry.children) add_lines(*entry.children, prefix + name + '/', universe, most, lines);
  }
}

}  // namespace

std::string list_actors(const otp::ChildTable& root, const std::string& universe, size_t most) {
  std::string lines;
  add_lines(root, "", universe, most, lines);
  return lines;
}

std::string list_actors(const cluster::WorkerPtr& worker) {
  std::istringstream own(
      cluster::WorkerRequest(worker, cluster::Order::list_actors, nullptr, {}).answer().text());
  const std::string path = kWorkersName + '/' + worker->name;
  std::string lines =
      fmt::format("{} restarts=0 kind=machine running=1 threads={}\n", path, worker->threads);
  for (std::string line; getline(own, line);) lines += fmt::format("{}/{}\n", path, line);
  return lines;
}

std::string path_of(const Job& job) { return fmt::format("jobs/{}", job.id); }

std::string list_jobs(const JobTable& table, const std::string& universe, size_t most) {
  const std::vector<JobPtr> jobs = universe.empty() ? table.list() : table.list(universe);
  if (jobs.empty()) return {};
  std::string lines = fmt::format("jobs restarts=0 kind=jobs running=1 children={}\n", jobs.size());
  for (const JobPtr& job : std::span(jobs).first(std::min(most, jobs.size())))
    lines += fmt::format("{} restarts=0 kind=job running=1 job={} universe={}\n", path_of(*job),
                         job->spec.kind, job->spec.universe.empty() ? "none" : job->spec.universe);
  return lines;
}

}  // namespace lifed
