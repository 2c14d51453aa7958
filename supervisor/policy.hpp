#pragma once

#include <chrono>
#include <cstddef>
#include <vector>

// Decides when to restart a child, as OTP does. Nothing here depends on actors.

namespace lifed::otp {

using Clock = std::chrono::steady_clock;
using Duration = Clock::duration;

enum class Restart {
  permanent,  ///< Always restarted.
  transient,  ///< Restarted only after a crash.
  temporary,  ///< Never restarted.
};

/// How an actor ended.
enum class Exit { normal, shutdown, crash };

constexpr bool wants_restart(Restart restart, Exit exit) {
  return restart == Restart::permanent || (restart == Restart::transient && exit == Exit::crash);
}

/// A limit on restarts: more than `restarts` within `period` are too many. The default is Elixir's.
struct Intensity {
  size_t restarts = 3;
  Duration period = std::chrono::seconds(5);
};

/// Remembers the times of the restarts within the last period.
class RestartWindow {
 public:
  /// Counts a restart, and returns how many restarts in the period are over the limit.
  size_t record(Clock::time_point now, const Intensity& intensity);

 private:
  std::vector<Clock::time_point> times_;
};

/// How long a supervisor that backs off waits before a restart that is `excess` over the limit: 1
/// ms for the first, doubling up to 100 ms.
Duration backoff(size_t excess);

}  // namespace lifed::otp
