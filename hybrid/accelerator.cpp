#include "hybrid/accelerator.hpp"

#include <utility>

namespace lifed {

Accelerator::LeasePtr Accelerator::lease() const {
  const std::scoped_lock lock(mutex_);
  return lease_;
}

size_t Accelerator::room() const {
  const std::scoped_lock lock(mutex_);
  return room_;
}

bool Accelerator::can_open() const {
  const std::scoped_lock lock(mutex_);
  return open_ != nullptr;
}

void Accelerator::note_full() {
  const std::scoped_lock lock(mutex_);
  room_ /= 2;
}

void Accelerator::request_open() {
  std::unique_lock lock(mutex_);
  const auto open = std::exchange(open_, nullptr);
  lock.unlock();
  if (open) open();
}

void Accelerator::set_lease(LeasePtr lease) {
  const std::scoped_lock lock(mutex_);
  room_ = lease ? lease->profile.bytes : 0;
  std::swap(lease_, lease);
}

void Accelerator::set_opener(std::function<void()> open) {
  const std::scoped_lock lock(mutex_);
  std::swap(open_, open);
}

}  // namespace lifed
