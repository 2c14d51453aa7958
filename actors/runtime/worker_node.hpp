#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "actors/gpu.hpp"
#include "life/base/limits.hpp"

namespace lifed {

/// Where the daemon takes workers, and how each side proves itself.
struct NodeOptions {
  std::string host;
  uint16_t port = 0;
  /// All three or none. With none, only loopback will do.
  std::string tls_certificate{};
  std::string tls_key{};
  std::string tls_authority{};
  size_t least_bytes = limits::kSpreadBytes;
  std::string version = LIFED_VERSION;
};

/// Lends this machine to a daemon, and joins it again whenever it is lost. Returns once
/// `wants_to_stop` and the shards have been handed back. Throws if the daemon refuses it.
void work_for(const NodeOptions& daemon, int threads, size_t memory, const GpuOptions& gpu,
              const std::function<bool()>& wants_to_stop);

}  // namespace lifed
