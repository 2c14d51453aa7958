#pragma once

#include <optional>
#include <string>

namespace lifed::cli {

/// Reads lines from standard input. At a terminal it has editing, history and completion.
class Prompt {
 public:
  Prompt();

  bool interactive() const { return interactive_; }
  /// Reads a line, or returns nothing at the end of the input. A line that `continues` a request
  /// stays out of the history.
  std::optional<std::string> read(bool continues) const;

 private:
  bool interactive_;
  std::string history_file_;
};

}  // namespace lifed::cli
