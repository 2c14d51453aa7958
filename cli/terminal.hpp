#pragma once

#include <termios.h>

#include <chrono>
#include <string>

#include "cli/interrupt.hpp"

namespace lifed::cli {

/// Takes over the whole terminal, and restores it when destroyed. If the output is not a terminal,
/// frames are printed one after another.
class Terminal {
 public:
  struct Size {
    int columns;
    int rows;
  };

  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  static Size size();
  /// Shows a frame of text, unless it is the same as the last frame.
  void draw(const std::string& frame);
  /// Waits up to `patience` for keys, and returns them. Arrows are returned as h, j, k and l. An
  /// interrupt, or the end of the input, is returned as q.
  std::string read_keys(std::chrono::milliseconds patience) const;

 private:
  Interrupt interrupt_;
  termios saved_{};
  bool has_screen_;
  bool has_keys_;
  std::string shown_;
};

}  // namespace lifed::cli
