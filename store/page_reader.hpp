#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

// Reads an SQLite file without SQLite. SQLite finds a row by walking down a tree of pages, so one
// damaged page hides all the pages below it. This reader visits each page directly. The layout is
// that of https://www.sqlite.org/fileformat2.html.

namespace lifed::store {

/// The fields of the file's header that say whose file it is.
struct FileMarks {
  int64_t application;
  int64_t version;
};
/// Returns nothing if the file is missing or empty, or does not start with a valid SQLite header.
std::optional<FileMarks> read_marks(const std::filesystem::path& file);

/// A row of a table, or an entry of an index. A page does not say which table it belongs to, so
/// only the types of the columns tell.
struct RawRow {
  struct Value {
    int64_t integer = 0;
    std::string bytes;
  };

  std::optional<int64_t> rowid;  ///< An entry of an index has none.
  /// A letter for each column: `i` for integer, `t` for text, `b` for blob and `n` for null.
  std::string types;
  std::vector<Value> values;
};

/// Visits every row that can still be parsed, in no particular order. Deleted rows are left out.
void for_each_raw_row(const std::filesystem::path& file,
                      const std::function<void(const RawRow&)>& visit);

}  // namespace lifed::store
