#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "life/board/notes.hpp"
#include "life/board/world.hpp"

namespace lifed {

struct Pattern {
  World world;
  std::string_view format{};
  Notes notes{};
  /// The file is in LifeHistory or the like, and only which cells are alive has been kept.
  bool marks_dropped = false;
};

inline constexpr std::string_view kMarksDropped =
    "loaded as two states, without the file's history and marks";

struct ReadOptions {
  Budget budget{};
  /// Stands in for the file's own rule.
  std::optional<Rule> rule;
  /// The rule of a file that names none.
  Rule default_rule{};
};

/// Reads a file's bytes, in any format and gzipped or not, or the name of a built-in pattern.
/// Throws a refusal that gives the line and column of what is wrong.
Pattern read_pattern(std::string_view data, const ReadOptions& options = {});

/// Throws an `unknown` refusal for a format that there is no writer for, and a `pattern` refusal
/// for one that cannot hold the cells' states.
std::string write_pattern(const World& world, std::string_view format, const Notes& notes = {},
                          const Budget& budget = {});

/// The format that a file name's extension asks for, if there is one.
std::optional<std::string_view> format_for_extension(std::string_view extension);

}  // namespace lifed
