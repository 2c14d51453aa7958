#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "hybrid/accelerator.hpp"

namespace lifed {

/// How a runtime uses the GPU.
struct GpuOptions {
  enum class Use {
    never,
    /// Like `automatic`, but the device is opened only when some board is worth the wait.
    on_demand,
    automatic,  ///< Wherever the GPU is faster.
    always,     ///< Wherever the GPU can be used. The runtime does not start without it.
  };

  Use use = Use::never;
  std::function<std::unique_ptr<gpu::Driver>()> open = gpu::open_cuda;
  /// If set, this profile is used, and the device is not measured.
  std::optional<Profile> profile{};
};

/// The gpu actor's settings, and the state that survives its restarts. Only the running gpu actor
/// changes it.
struct GpuRecord {
  GpuOptions options;
  std::shared_ptr<Accelerator> accelerator;
  int errors = 0;
  /// Why this process must not open the device again. Empty while it may.
  std::string why_given_up{};
  bool wanted = false;         ///< An actor has tried to open the device, so its successors do too.
  std::string why_unusable{};  ///< Why the last attempt to open the device failed.
};

}  // namespace lifed
