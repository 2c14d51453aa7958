#pragma once

#include <chrono>
#include <cstddef>
#include <vector>

// When to restart, as OTP decides it. Nothing here knows of actors.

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

/// More than `restarts` within `period` are too many. The default is Elixir's.
struct Intensity {
  size_t restarts = 3;
  Duration period = std::chrono::seconds(5);
};

/// The restarts within the last period.
class RestartWindow {
 public:
  /// Counts a restart, and returns by how many the intensity is now exceeded.
  size_t record(Clock::time_point now, const Intensity& intensity);

 private:
  std::vector<Clock::time_point> times_;
};

/// How long a supervisor that never gives up waits before a restart: 1 ms, doubling up to 100.
Duration backoff(size_t excess);

}  // namespace lifed::otp
