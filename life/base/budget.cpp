#include "life/base/budget.hpp"

#include <fmt/format.h>

#include "life/base/limits.hpp"
#include "life/base/refusal.hpp"

namespace lifed {

void Budget::check(size_t used) const {
  if (used > bytes) refuse_for_memory(bytes);
  if (on_use) on_use(used);
}

Budget until_shutdown(const std::atomic<bool>& stopping, size_t bytes) {
  return {bytes, [&stopping](size_t /*used*/) {
            if (stopping) throw shutting_down();
          }};
}

void refuse_for_memory(size_t bytes) {
  throw Refusal(
      Code::limit,
      fmt::format("the cells would take more than the {:.1f} MiB that --memory leaves them",
                  static_cast<double>(bytes) / limits::kMebibyte));
}

}  // namespace lifed
