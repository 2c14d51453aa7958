#pragma once

#include <csignal>

namespace lifed::cli {

/// While it lasts, the first Ctrl-C or other signal to end is noted, and only a second one kills.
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
