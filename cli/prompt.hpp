#pragma once

#include <memory>
#include <optional>
#include <string>

namespace lifed::cli {

/// Reads lines from standard input. At a terminal it has editing, history and completion.
class Prompt {
 public:
  virtual ~Prompt() = default;

  virtual bool interactive() const = 0;
  /// Reads a line, or returns nothing at the end of the input. A line that `continues` a request
  /// stays out of the history.
  virtual std::optional<std::string> read(bool continues) const = 0;
};

std::unique_ptr<Prompt> open_prompt();

}  // namespace lifed::cli
