#include "supervisor/policy.hpp"

#include <algorithm>

namespace lifed::otp {

size_t RestartWindow::record(Clock::time_point now, const Intensity& intensity) {
  std::erase_if(times_, [&](Clock::time_point time) { return now - time > intensity.period; });
  times_.push_back(now);
  return times_.size() - std::min(times_.size(), intensity.restarts);
}

Duration backoff(size_t excess) {
  if (excess == 0) return Duration::zero();
  return std::chrono::milliseconds(std::min(100, 1 << std::min<size_t>(excess - 1, 7)));
}

}  // namespace lifed::otp
