#include "store/schema.hpp"

#include <fmt/format.h>

namespace lifed::store {
namespace {

constexpr const char* kTables = R"(
CREATE TABLE universes (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, revision INTEGER NOT NULL, head BLOB NOT NULL);
CREATE TABLE journal (
  universe INTEGER NOT NULL, revision INTEGER NOT NULL, generation TEXT NOT NULL,
  revisions INTEGER NOT NULL, kind TEXT NOT NULL, entry BLOB NOT NULL,
  PRIMARY KEY (universe, revision));
CREATE TABLE checkpoints (
  id INTEGER PRIMARY KEY, universe INTEGER NOT NULL, revision INTEGER NOT NULL,
  generation TEXT NOT NULL, number INTEGER NOT NULL, loaded INTEGER NOT NULL,
  bytes INTEGER NOT NULL, header BLOB NOT NULL);
CREATE INDEX checkpoints_in_order ON checkpoints (universe, revision, id);
CREATE TABLE pieces (
  checkpoint INTEGER NOT NULL, number INTEGER NOT NULL, cells BLOB NOT NULL,
  PRIMARY KEY (checkpoint, number));
)";

constexpr const char* kLaterTables = R"(
CREATE TABLE IF NOT EXISTS dropped (
  number INTEGER PRIMARY KEY, universe INTEGER NOT NULL, name TEXT NOT NULL,
  revision INTEGER NOT NULL, head BLOB NOT NULL, last_checkpoint INTEGER NOT NULL,
  bytes INTEGER NOT NULL);
)";

/// Statements that name the tables' columns. They fail if damage has turned a table's definition
/// into another that SQLite accepts.
constexpr const char* kNameEveryColumn = R"(
SELECT id, name, revision, head FROM universes LIMIT 0;
SELECT universe, revision, generation, revisions, kind, entry FROM journal LIMIT 0;
SELECT id, universe, revision, generation, number, loaded, bytes, header FROM checkpoints LIMIT 0;
SELECT checkpoint, number, cells FROM pieces LIMIT 0;
)";

}  // namespace

void create_store(Database& database) {
  database.script(kTables);
  add_missing_tables(database);
  write_format(database);
}

void add_missing_tables(Database& database) { database.script(kLaterTables); }

void write_format(Database& database) {
  database.script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                              kApplicationId, kFormatVersion)
                      .c_str());
}

void check_format(const std::filesystem::path& file, int64_t application, int64_t version) {
  if (application != kApplicationId)
    throw std::runtime_error(fmt::format("{} is not a lifed store", file.string()));
  if (version > kFormatVersion) {
    throw std::runtime_error(
        fmt::format("{} has format {}, from a newer lifed; this one reads up to format {}",
                    file.string(), version, kFormatVersion));
  }
}

bool has_intact_pages(Database& database) {
  try {
    const bool has_tables =
        database.integer("SELECT 1 FROM sqlite_schema WHERE name = 'pieces'") != 0;
    const bool has_marks = database.integer("PRAGMA user_version") != 0 &&
                           database.integer("PRAGMA application_id") != 0;
    if (has_tables != has_marks) return false;
    if (has_tables) database.script(kNameEveryColumn);
    auto verdict = database.query("PRAGMA integrity_check(1)");
    return verdict.next() && verdict.bytes(0) == "ok";
  } catch (const Malformed&) {
    return false;
  }
}

}  // namespace lifed::store
