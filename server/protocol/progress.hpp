#pragma once

#include <string>
#include <utility>

namespace lifed {

/// Makes the pushes that a RESP3 client gets while it waits for a reply, so that its socket does
/// not time out.
///
/// Each report is a push, `["progress", "seconds=N"]`. redis-py recurses once for each push that it
/// skips, and Python stops recursion at a depth of a thousand. So after the first hundred, one last
/// push is left open, and grows by a dot with each report.
class ProgressPushes {
 public:
  /// Called once a second while a reply is awaited. Returns the bytes to send, if any.
  std::string next() {
    const int seconds = seconds_++;
    if (seconds == 0) return {};
    if (open_) return ".";
    open_ = seconds > kWholePushes;
    return ">2\r\n$8\r\nprogress\r\n+seconds=" + std::to_string(seconds) + (open_ ? " " : "\r\n");
  }

  /// Returns the bytes that must come before any other output.
  std::string end_push() { return std::exchange(open_, false) ? "\r\n" : ""; }

  /// Starts a new wait. Call it when the client has had a reply.
  void restart() { seconds_ = 0; }

 private:
  static constexpr int kWholePushes = 100;

  int seconds_ = 0;
  bool open_ = false;
};

}  // namespace lifed
