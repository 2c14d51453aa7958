#pragma once

#include <chrono>

namespace lifed {

/// Runs from when it is made. Times only ever choose how to step, and never change the cells.
class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace lifed
