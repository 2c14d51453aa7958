#pragma once

#include "store/database.hpp"

// The tables of a store, and the marks that identify its file. docs/storage.md describes them.

namespace lifed::store {

inline constexpr int64_t kFormatVersion = 1;
/// "Life", as SQLite's `application_id`.
inline constexpr int64_t kApplicationId = 0x4c696665;

/// Turns an empty database into an empty store.
void create_store(Database& database);
/// Adds the tables that a store from lifed 0.1.0 lacks. That release ignores them.
void add_missing_tables(Database& database);
/// Writes the application id and the format version into the file's header.
void write_format(Database& database);

/// Throws unless these marks, read from `file`, are those of a store that this program can use.
void check_format(const std::filesystem::path& file, int64_t application, int64_t version);

/// Reads every page of a store, and returns whether its header, tables and indexes are all intact.
/// It does not look inside the records.
bool has_intact_pages(Database& database);

}  // namespace lifed::store
