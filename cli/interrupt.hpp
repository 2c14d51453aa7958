#pragma once

#include <csignal>

namespace lifed::cli {

/// Catches SIGINT and SIGTERM while it lives, and converts to true once either has come. The same
/// signal a second time kills the process.
class Interrupt {
 public:
  Interrupt() {
    noted = 0;
    handle([](int signal) {
      noted = 1;
      std::signal(signal, SIG_DFL);
    });
  }
  ~Interrupt() { handle(SIG_DFL); }
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;

  explicit operator bool() const { return noted != 0; }

 private:
  static void handle(void (*handler)(int)) {
    std::signal(SIGINT, handler);
    std::signal(SIGTERM, handler);
  }

  static inline volatile std::sig_atomic_t noted = 0;
};

}  // namespace lifed::cli
