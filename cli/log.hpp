#pragma once

#include <string>

// Sets up the program's log.

namespace lifed::cli {

struct LogOptions {
  std::string level = "info";
  std::string format = "text";
};

/// Sends the log to standard error.
void start_log(const LogOptions& options);

/// Logs a line that scripts wait for, whatever the level.
void announce(const std::string& line);

}  // namespace lifed::cli
