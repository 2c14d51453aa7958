#pragma once

#include <string>

#include "cluster/worker.hpp"
#include "supervisor/child_table.hpp"
#include "universe/jobs.hpp"

// Lists actors as text, for the `tree` command.

namespace lifed {

/// Returns a line for every actor below `root`, each supervisor before its children. If `universe`
/// is not empty, the other universes are left out. At most `most` children of each supervisor are
/// listed.
std::string list_actors(const otp::ChildTable& root, const std::string& universe, size_t most);

/// Asks a worker for its own actors, and lists them under the worker's name. It blocks.
std::string list_actors(const cluster::WorkerPtr& worker);

/// A job's place in the tree, such as `jobs/7`.
std::string path_of(const Job& job);
/// Lists the jobs as the children of `jobs`. The text is empty if there are none.
std::string list_jobs(const JobTable& table, const std::string& universe, size_t most);

}  // namespace lifed
