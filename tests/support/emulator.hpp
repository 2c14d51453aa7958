#pragma once

#include <atomic>
#include <memory>

#include "gpu/driver.hpp"

namespace lifed::test {

/// The counters that a test can read from an emulated GPU, and the faults that it can inject.
struct Faults {
  std::atomic<int64_t> calls = 0;
  /// The number of the driver call that fails. Every later call fails too, until the device is
  /// opened again.
  std::atomic<int64_t> failing_call = -1;
  /// Makes the failure persist even when the device is opened again, as CUDA's sticky errors do.
  std::atomic<bool> sticky = false;
  std::atomic<int> openings = 0;
  std::atomic<bool> wrong_results = false;
  std::atomic<size_t> memory = size_t{1} << 30;
  std::atomic<size_t> bytes_in_use = 0;
  std::atomic<size_t> bytes_moved = 0;
  std::atomic<int> passes = 0;
};

/// Runs the CUDA kernels' own source on the host, with 32 emulated lanes to a warp.
std::unique_ptr<gpu::Driver> open_emulator(
    std::shared_ptr<Faults> faults = std::make_shared<Faults>());

}  // namespace lifed::test
