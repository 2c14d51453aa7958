#pragma once

#include "formats/pattern.hpp"
#include "formats/source.hpp"

namespace lifed {

// One for each format. Each places the cells as Golly does.

Pattern read_rle(Source source, const ReadOptions& options);
Pattern read_macrocell(Source source, const ReadOptions& options);
Pattern read_mcell(Source source, const ReadOptions& options);
Pattern read_plaintext(Source source, const ReadOptions& options);
Pattern read_life_105(Source source, const ReadOptions& options);
Pattern read_life_106(Source source, const ReadOptions& options);
Pattern read_apgcode(Source source, const ReadOptions& options);

/// What a file's states mean.
class FileRule {
 public:
  /// `text` is the rule as the file has it, if it has one; errors point at `where`.
  FileRule(const Source& source, std::optional<std::string_view> text, const ReadOptions& options,
           const char* where = nullptr);

  const Rule& rule() const { return rule_.rule; }
  bool marked() const { return rule_.marked; }
  /// The state to load for one that is written at `where`. Throws if the rule has none such.
  int state(int written, const char* where) const;
  /// Throws unless a cell is on the grid. Even on a torus: cells that wrapped would land on others.
  void require_on_grid(Wide x, Wide y, const char* where) const;

 private:
  const Source& source_;
  MarkedRule rule_;
  Box grid_;
};

/// Where the top-left of a pattern goes that has no position of its own.
Point default_corner(const Grid& grid, Wide width, Wide height);

/// Whether the text after `#R` is meant as a rule, even one that lifed cannot run, and not as
/// prose.
bool is_meant_as_rule(std::string_view text);

/// Whether a line is `#P`, with or without a position, and not a comment that starts with a P.
bool is_position_line(std::string_view line);

/// Whether a line holds the cursor commands that may open a dblife file, such as `5k10h@!`.
bool is_cursor_line(std::string_view line);

/// Keeps a `#C`, `#D`, `#N` or `#O` line, or any other as a comment.
void take_note(std::string_view line, Notes& notes);

}  // namespace lifed
