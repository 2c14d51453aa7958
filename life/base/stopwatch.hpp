#pragma once

#include <chrono>

namespace lifed {

/// Measures the time since it was constructed. Timings may decide how a pattern is stepped, but
/// never what its cells become.
class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace lifed
