#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <limits>

namespace lifed {

/// The memory that a job may use for the cells that it makes.
struct Budget {
  size_t bytes = std::numeric_limits<size_t>::max();
  /// Hears now and then how much is in use. It throws a refusal to stop the job.
  std::function<void(size_t used)> on_use{};

  /// Throws a `limit` refusal if `used` is too much.
  void spend(size_t used) const;
};

/// One that also runs out once `stopping` is set, which must outlive it.
Budget until_shutdown(const std::atomic<bool>& stopping, size_t bytes = Budget().bytes);

/// Throws the `limit` refusal for cells that need more than `bytes`.
[[noreturn]] void refuse_for_memory(size_t bytes);

}  // namespace lifed
