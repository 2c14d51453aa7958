#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "actors/gpu.hpp"
#include "actors/remote/node_options.hpp"

namespace lifed {

/// Lends this machine to a daemon, and joins it again whenever it is lost. Returns once
/// `wants_to_stop` and the shards have been handed back. Throws if the daemon refuses it.
void work_for(const NodeOptions& daemon, int threads, size_t memory, const GpuOptions& gpu,
              const std::function<bool()>& wants_to_stop);

}  // namespace lifed
