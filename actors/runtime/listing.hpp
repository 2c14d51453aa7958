#pragma once

#include <string>

#include "cluster/worker.hpp"
#include "supervisor/child_table.hpp"

namespace lifed {

/// A line for every actor below a root, each supervisor before its children. With a `universe`, the
/// others are left out; and so are each one's children past `most`.
std::string list_actors(const otp::ChildTable& root, const std::string& universe, size_t most);

/// A worker's own tree, below its name. It blocks.
std::string list_actors(const cluster::WorkerPtr& worker);

}  // namespace lifed
