#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "hybrid/accelerator.hpp"

namespace lifed {

/// How a tree uses the GPU.
struct GpuOptions {
  enum class Use {
    never,
    on_demand,  ///< Where it is faster; and it is opened only when some board is worth the wait.
    automatic,  ///< Where it is faster.
    always,     ///< Wherever it can be. The tree does not start without it.
  };

  Use use = Use::never;
  std::function<std::unique_ptr<gpu::Driver>()> open = gpu::open_cuda;
  /// Stands in for measuring the device.
  std::optional<Profile> profile{};
};

/// What outlives each gpu actor. Only the one that is running changes it.
struct GpuRecord {
  GpuOptions options;
  std::shared_ptr<Accelerator> accelerator;
  int errors = 0;
  /// Why no actor of this process may open the device again; empty until then.
  std::string why_given_up{};
  bool wanted = false;
  std::string why_unusable{};
};

}  // namespace lifed
