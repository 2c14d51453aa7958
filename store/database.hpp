#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "life/base/refusal.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace lifed::store {

/// Marks a parameter as a BLOB. A plain string is bound as TEXT.
struct Blob {
  std::string_view bytes;
};

/// SQLite could not make sense of the file: a page is damaged, or a table is not as it should be.
struct Malformed : Refusal {
  explicit Malformed(const std::string& message) : Refusal(Code::storage, message) {}
};

/// A connection to SQLite, for one thread at a time. Every failure is a `storage` refusal.
class Database {
 public:
  /// A statement that is being run. Its parameters must outlive it.
  class Rows {
   public:
    bool next();
    int64_t integer(int column) const;
    std::string bytes(int column) const;

   private:
    friend class Database;
    Rows(Database& database, sqlite3_stmt* statement);
    void bind(int64_t value);
    void bind(std::string_view text);
    void bind(Blob blob);

    Database& database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
    int bound_ = 0;
  };

  /// Opens a file that exists. `vfs` names SQLite's file layer, and is empty for the default.
  Database(const std::filesystem::path& file, const std::string& vfs);

  /// Starts a statement. `sql` must be a literal, because prepared statements are cached by its
  /// address.
  Rows query(const char* sql, const auto&... parameters) {
    Rows rows(*this, prepared(sql));
    (rows.bind(parameters), ...);
    return rows;
  }
  void run(const char* sql, const auto&... parameters) { query(sql, parameters...).next(); }
  /// Runs a query, and returns the first column of its first row, or 0 if there is no row.
  int64_t integer(const char* sql, const auto&... parameters) {
    Rows rows = query(sql, parameters...);
    return rows.next() ? rows.integer(0) : 0;
  }
  /// Runs one or more statements that have no parameters, without caching them.
  void script(const char* sql);
  /// Ends any open transaction, and discards its changes. It never throws.
  void roll_back();

 private:
  sqlite3_stmt* prepared(const char* sql);
  void check(int status) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace lifed::store
