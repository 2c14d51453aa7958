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
  /// If set, `check_text` passes it the bytes of text. It may throw a refusal too.
  std::function<void(size_t bytes)> on_text{};

  /// Reports the total memory that the job needs for text, such as an unpacked file or a reply.
  void check_text(size_t text_bytes) const {
    if (on_text) on_text(text_bytes);
  }
  /// Reports the total bytes in use, not an increment. Throws a `limit` refusal if that is more
  /// than `bytes`.
  void check(size_t used) const;
};

/// Is told, now and then, how much of a long job is done, from 0 to 1. It may be null.
using ProgressListener = std::function<void(double done)>;

/// Returns a budget that also stops its job once `stopping` is set. The flag must outlive it.
Budget until_shutdown(const std::atomic<bool>& stopping, size_t bytes = Budget().bytes);

/// Throws the `limit` refusal for cells that need more than `bytes`.
[[noreturn]] void refuse_for_memory(size_t bytes);

}  // namespace lifed
