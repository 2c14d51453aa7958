#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "gpu/device.hpp"

namespace lifed {

/// What a device can do, for deciding what to give it.
struct Profile {
  double cells_a_second = 0;  ///< As `gpu::measure_peak_rate`.
  size_t bytes = 0;
  /// Between regions and the device, either way. Rearranging them on the host is the slow part.
  double transfers_a_second = 6e9;
  int warps = 1;  ///< As `gpu::Driver::warps`.
};

/// The way to the GPU, from any thread. It outlives the actor that owns the device.
class Accelerator {
 public:
  using Job = std::function<void(gpu::Device&)>;

  /// One opening of the device. Whatever was put there is lost when it ends.
  struct Lease {
    Profile profile;
    /// Queues a job. If the lease ends first, the job is destroyed without being run.
    std::function<void(Job)> post;
  };
  using LeasePtr = std::shared_ptr<const Lease>;

  /// If `forced`, the device is used wherever it can be, and not only where it is faster.
  explicit Accelerator(bool forced) : forced_(forced) {}

  bool forced() const { return forced_; }
  /// Null while the device is not open.
  LeasePtr lease() const;
  /// The most device memory for one territory.
  size_t room() const;
  bool can_open() const;
  /// Asks for the device to be opened, if that has been put off. It does not wait.
  void want();

  // For the device's owner.
  void set_lease(LeasePtr lease);
  /// An allocation has failed, so territories are to be smaller.
  void note_full();
  void set_opener(std::function<void()> open);

 private:
  const bool forced_;
  mutable std::mutex mutex_;
  LeasePtr lease_;
  size_t room_ = 0;
  std::function<void()> open_;
};

}  // namespace lifed
