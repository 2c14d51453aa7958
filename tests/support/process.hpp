#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <string>

namespace lifed::test {

/// The real `lifed` program as a child process, with its log on a pipe. The destructor kills it.
class Process {
 public:
  /// `before` is a shell command, such as `ulimit`, that runs first in the same shell.
  explicit Process(const std::string& arguments, const std::string& before = ":");
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t id() const { return id_; }
  /// Reads the log up to a line that has `text`, and returns the rest of that line.
  std::string await(const std::string& text);
  /// Like `await`, but returns the port number after the line's last colon.
  uint16_t await_port(const std::string& text = "listening on");
  void signal(int number) const;
  /// Waits for the process to end. Returns its exit status, or 128 plus the signal that killed it.
  int wait();

 private:
  pid_t id_ = 0;
  std::unique_ptr<FILE, int (*)(FILE*)> log_{nullptr, fclose};
};

}  // namespace lifed::test
