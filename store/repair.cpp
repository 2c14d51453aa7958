#include "store/repair.hpp"

#include <fmt/format.h>

#include "store/bytes.hpp"
#include "store/page_reader.hpp"
#include "store/schema.hpp"

namespace lifed::store {
namespace {

namespace fs = std::filesystem;

/// The new store is a draft until it is complete, so it needs no journal of its own.
constexpr const char* kStartDraft = R"(
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA journal_mode = OFF;
PRAGMA temp_store = MEMORY;
BEGIN;
CREATE TEMP TABLE indexed_names (name TEXT, id INTEGER);
)";

/// Makes the tables agree with each other again. A universe whose own row is lost gets an empty
/// head, which stops it from loading but lets `fork` reach its past. Its name is taken from the
/// index of names. A universe that is not in that index is filed as dropped, which it most likely
/// was.
constexpr const char* kFinishDraft = R"(
INSERT OR IGNORE INTO universes SELECT id, name, 0, x'' FROM indexed_names
  WHERE id NOT IN (SELECT universe FROM dropped);
DELETE FROM dropped WHERE universe NOT IN (SELECT universe FROM checkpoints);
INSERT INTO dropped
  SELECT NULL, universe, 'unnamed-' || universe, 0, x'', (SELECT max(id) FROM checkpoints),
    sum(bytes) FROM checkpoints
  WHERE universe NOT IN (SELECT id FROM universes UNION SELECT universe FROM dropped)
  GROUP BY universe;
DELETE FROM journal
  WHERE universe NOT IN (SELECT id FROM universes UNION SELECT universe FROM dropped);
COMMIT;
)";

/// Inserts a row into the table whose column types match it. Returns false if there is no such
/// table, or the row's record fails its checksum. Entries of the index of names are set aside for
/// `kFinishDraft`.
bool copy_row(Database& into, const RawRow& row) {
  const auto integer = [&](size_t column) { return row.values[column].integer; };
  const auto text = [&](size_t column) { return std::string_view(row.values[column].bytes); };
  if (!row.rowid) {
    if (row.types == "ti") into.run("INSERT INTO indexed_names VALUES (?, ?)", text(0), integer(1));
    return false;
  }
  const size_t column = row.types.find('b');
  if (column == std::string::npos || !is_intact(text(column))) return false;
  const Blob record{text(column)};
  if (row.types == "ntib") {
    into.run("INSERT OR IGNORE INTO universes VALUES (?, ?, ?, ?)", *row.rowid, text(1), integer(2),
             record);
  } else if (row.types == "iititb") {
    into.run("INSERT OR IGNORE INTO journal VALUES (?, ?, ?, ?, ?, ?)", integer(0), integer(1),
             text(2), integer(3), text(4), record);
  } else if (row.types == "niitiiib") {
    into.run("INSERT OR IGNORE INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *row.rowid,
             integer(1), integer(2), text(3), integer(4), integer(5), integer(6), record);
  } else if (row.types == "iib") {
    into.run("INSERT OR IGNORE INTO pieces VALUES (?, ?, ?)", integer(0), integer(1), record);
  } else if (row.types == "nitibii") {
    into.run("INSERT OR IGNORE INTO dropped VALUES (?, ?, ?, ?, ?, ?, ?)", *row.rowid, integer(1),
             text(2), integer(3), record, integer(5), integer(6));
  } else {
    return false;
  }
  return true;
}

/// Returns the number of records that were copied.
size_t copy_whole_records(const fs::path& damaged, const fs::path& draft) {
  Database into(draft, "");
  into.script(kStartDraft);
  create_store(into);
  size_t records = 0;
  for_each_raw_row(damaged, [&](const RawRow& row) { records += copy_row(into, row) ? 1 : 0; });
  into.script(kFinishDraft);
  return records;
}

bool is_empty_or_missing(const fs::path& file) { return !fs::exists(file) || fs::is_empty(file); }

}  // namespace

std::optional<fs::path> repair_if_damaged(const Folder& folder, const std::string& vfs) {
  const fs::path& file = folder.file();
  if (is_empty_or_missing(file)) return std::nullopt;
  const bool intact = [&] {
    Database database(file, vfs);
    return has_intact_pages(database);
  }();
  const auto marks = read_marks(file);
  if (intact && marks) return std::nullopt;
  // Check the format again: a newer lifed's version may have been only in the write-ahead log when
  // the caller read the marks.
  if (marks && marks->version > kFormatVersion)
    check_format(file, marks->application, marks->version);

  // Closing the last connection has moved the write-ahead log's pages into the file.
  if (!is_empty_or_missing(file.string() + "-wal")) {
    throw std::runtime_error(fmt::format(
        "{} is damaged, and cannot be repaired while another program has it open or the disk is "
        "full",
        file.string()));
  }
  const DraftFile draft(file);
  if (copy_whole_records(file, draft.path()) == 0 && !marks)
    throw std::runtime_error(fmt::format("{} is not a lifed store", file.string()));
  return folder.replace_store(draft, "damaged");
}

}  // namespace lifed::store
