#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <string>

namespace lifed::test {

/// The real program, with its log on a pipe. It is killed when this is dropped.
class Process {
 public:
  /// `before` is run first in the same shell, as for `ulimit`.
  explicit Process(const std::string& arguments, const std::string& before = ":");
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t id() const { return id_; }
  /// Reads the log up to a line that has `text`, and returns the rest of that line.
  std::string await(const std::string& text);
  /// The number after the last colon of such a line.
  uint16_t await_port(const std::string& text = "listening on");
  void signal(int number) const;
  /// Returns the exit status.
  int wait();

 private:
  pid_t id_ = 0;
  std::unique_ptr<FILE, int (*)(FILE*)> log_{nullptr, fclose};
};

}  // namespace lifed::test
