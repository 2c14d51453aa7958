#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

#include "gpu/launch.hpp"

namespace lifed::gpu {

/// The device has failed, or there is none. Nothing in its memory can be trusted any more.
class Error : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// An error that CUDA repeats for every later call of this process, even after a reset of the
/// device. Only a new process can use the GPU again.
class StickyError : public Error {
 public:
  using Error::Error;
};

/// An allocation was refused. The device is still sound.
class OutOfMemory : public std::runtime_error {
 public:
  OutOfMemory() : runtime_error("the GPU is out of memory") {}
};

/// The part of CUDA that lifed needs, as an interface that tests can emulate. Work runs in the
/// order of the calls. Destroying a driver frees all the memory that it allocated.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual std::string name() const = 0;
  virtual size_t free_bytes() = 0;
  /// How many warps of the stepping kernel run at once.
  virtual int warps() const = 0;

  /// Allocates zeroed device memory, or throws `OutOfMemory`.
  virtual void* allocate(size_t bytes) = 0;
  /// Frees device memory. Unlike the other functions, it may be called from any thread. A failure
  /// is thrown by a later call to another function.
  virtual void release(void* memory) noexcept = 0;
  virtual void upload(void* device, const void* host, size_t bytes) = 0;
  /// Copies to the host, after waiting for all earlier work.
  virtual void download(void* host, const void* device, size_t bytes) = 0;
  virtual void launch(const Launch& kernel) = 0;
};

/// Opens the first CUDA device. If there is none, throws an `Error` that says why.
std::unique_ptr<Driver> open_cuda();

}  // namespace lifed::gpu
