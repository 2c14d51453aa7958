#pragma once

#include <termios.h>

#include <chrono>
#include <string>

#include "cli/interrupt.hpp"

namespace lifed::cli {

/// Takes the whole terminal over, and gives it back as it was. Without one it prints frame after
/// frame.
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
  /// Shows lines of text, if they differ from the last.
  void draw(const std::string& frame);
  /// The keys pressed within `patience`. Arrows come as h, j, k and l, and a signal to end as q.
  std::string read_keys(std::chrono::milliseconds patience) const;

 private:
  Interrupt interrupt_;
  termios saved_{};
  bool has_screen_;
  bool has_keys_;
  std::string shown_;
};

}  // namespace lifed::cli
