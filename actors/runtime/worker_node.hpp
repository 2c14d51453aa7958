#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "actors/gpu.hpp"
#include "actors/remote/node_options.hpp"

// The main loop of `lifed worker`.

namespace lifed {

/// Works for a daemon, and joins it again whenever the connection is lost. Once `wants_to_stop`
/// returns true, it hands its shards back and returns. Throws if the daemon refuses this worker.
void work_for(const NodeOptions& daemon, int threads, size_t memory, const GpuOptions& gpu,
              const std::function<bool()>& wants_to_stop);

}  // namespace lifed
