#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace lifed::otp {

/// Something that happened to a supervised actor. Every event has this one shape.
struct Report {
  enum class Event {
    start,     ///< It has started for the first time.
    stop,      ///< Its supervisor stopped it.
    exit,      ///< It ended by itself, without crashing.
    crash,     ///< It failed, or failed to start.
    backoff,   ///< It has restarted too often, so the next restart waits.
    restart,   ///< It has been started again.
    escalate,  ///< It is a supervisor, and gives up: its children restarted too often.
  };

  Event event;
  std::string path;
  std::string reason;
  uint64_t restarts = 0;
};

std::string_view to_string(Report::Event event);

/// Formats a report, as in
/// `event=crash path=universes/main/universe restarts=0 reason="crash requested"`.
std::string to_string(const Report& report);

/// Receives reports. It is called on the thread of the supervisor that makes each one.
using Listener = std::function<void(const Report&)>;

}  // namespace lifed::otp
