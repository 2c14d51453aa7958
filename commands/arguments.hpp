#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "commands/command.hpp"
#include "life/base/count.hpp"
#include "life/base/geometry.hpp"
#include "life/base/refusal.hpp"

namespace lifed {

/// A request's words after the command's name, sorted into positional ones and `key=value` options.
/// Every function throws a refusal that says what the command takes and what it was given.
class Arguments {
 public:
  Arguments(const Command& command, Words words);

  size_t size() const { return positional_.size(); }
  std::string& operator[](size_t index) { return positional_[index]; }
  const Words& all() const { return positional_; }

  /// Parses the positional words at `index` and `index + 1` as X and Y.
  Point point(size_t index) const;
  /// Parses the positional words as `X Y W H`. Returns nothing if there are none.
  std::optional<Box> area() const;
  /// Parses `word` as a whole number. `what` describes the number for the refusal, as in "tick
  /// takes WHAT, not WORD".
  Count count(std::string_view word, std::string_view what) const;

  std::optional<std::string_view> option(std::string_view key) const;
  std::optional<Count> count_option(std::string_view key) const;
  std::optional<uint64_t> count_option(std::string_view key, uint64_t most) const;
  /// Parses a true-or-false option. A missing option is false.
  bool flag(std::string_view key) const;

  [[noreturn]] void refuse(std::string_view what, std::string_view word,
                           Code code = Code::syntax) const;
  [[noreturn]] void refuse_usage() const;

 private:
  int64_t address(std::string_view word) const;

  const Command& command_;
  Words positional_;
  Words options_;
};

/// Returns NAME if the word is `universe=NAME`, and nothing for any other word.
std::optional<std::string> universe_named_by(std::string_view word);

/// Parses a whole number with an optional sign, in any notation that `parse_count` accepts.
std::optional<Count> parse_signed(std::string_view word);

}  // namespace lifed
