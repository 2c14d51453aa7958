#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <limits>

namespace lifed {

/// Limits the memory that a job may use for cells. Long jobs call `check` often, so a budget is
/// also the way to stop one.
struct Budget {
  size_t bytes = std::numeric_limits<size_t>::max();
  /// If set, `check` passes it the bytes in use. It may throw a refusal to stop the job.
  std::function<void(size_t used)> on_use{};

  /// Reports the total bytes in use, not an increment. Throws a `limit` refusal if that is more
  /// than `bytes`.
  void check(size_t used) const;
};

/// Returns a budget that also stops its job once `stopping` is set. The flag must outlive it.
Budget until_shutdown(const std::atomic<bool>& stopping, size_t bytes = Budget().bytes);

/// Throws the `limit` refusal for cells that need more than `bytes`.
[[noreturn]] void refuse_for_memory(size_t bytes);

}  // namespace lifed
