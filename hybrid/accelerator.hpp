#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "gpu/device.hpp"

namespace lifed {

/// The speed and size of a GPU, from which placement decides what to give it.
struct Profile {
  double cells_a_second = 0;  ///< From `gpu::measure_peak_rate`.
  size_t bytes = 0;           ///< The device memory that lifed may use.
  /// Cells moved each second between regions and the device, in either direction. Rearranging the
  /// bits on the host is the slow part.
  double transferred_cells_a_second = 6e9;
  int warps = 1;  ///< From `gpu::Driver::warps`.
};

/// Gives any thread access to the GPU. It lives outside the actor that owns the device, so it
/// survives that actor's restarts.
class Accelerator {
 public:
  using Job = std::function<void(gpu::Device&)>;

  /// Access to the device from one opening until it closes or fails. Everything in device memory is
  /// lost when the lease ends.
  struct Lease {
    Profile profile;
    /// Queues a job. If the lease ends first, the job is destroyed without being run.
    std::function<void(Job)> post;
  };
  using LeasePtr = std::shared_ptr<const Lease>;

  /// If `forced`, the device is used wherever it can be, and not only where it is faster.
  explicit Accelerator(bool forced) : forced_(forced) {}

  bool forced() const { return forced_; }
  /// The current lease, or null while the device is not open.
  LeasePtr lease() const;
  /// The most device memory, in bytes, that one `GpuArea` may take.
  size_t room() const;
  /// Whether opening the device has been put off until `request_open` is called.
  bool can_open() const;
  /// Asks for the device to be opened, if that has been put off. Returns without waiting.
  void request_open();

  // The actor that owns the device calls the next three functions.
  void set_lease(LeasePtr lease);
  /// Halves `room`, after an allocation has failed.
  void note_full();
  /// Sets the function that `request_open` calls, at most once, to open the device.
  void set_opener(std::function<void()> open);

 private:
  const bool forced_;
  mutable std::mutex mutex_;  ///< Guards `lease_`, `room_` and `open_`.
  LeasePtr lease_;
  size_t room_ = 0;
  std::function<void()> open_;
};

}  // namespace lifed
