#pragma once

#include <string>
#include <string_view>

#include "life/world.hpp"

namespace lifed {

struct Pattern {
  Board board;
  std::string_view format;
};

struct ReadOptions {
  Budget budget{};
  /// Stands in for the file's own rule, which is then not read.
  std::optional<Rule> rule;
};

/// Reads a file's bytes, gzipped or not, or the name of a built-in pattern. Throws a refusal that
/// gives the line and column of what is wrong.
Pattern read_pattern(std::string_view data, const ReadOptions& options = {});

/// Writes the cells with their position, rule and generation. Throws an `unknown` refusal for a
/// format that there is no writer for.
std::string write_pattern(const Board& board, std::string_view format);

/// The format that a file's name asks for. Throws an `unknown` refusal if there is none.
std::string_view format_for_file(std::string_view name);

}  // namespace lifed
