#include "store/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

namespace lifed::store {

Database::Database(const std::filesystem::path& file, const std::string& vfs)
    : connection_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                      vfs.empty() ? nullptr : vfs.c_str());
  connection_.reset(opened);
  check(status);
  sqlite3_busy_timeout(opened, 2000);
}

void Database::script(const char* sql) {
  check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

void Database::roll_back() {
  // After most failures SQLite has already rolled back, so an error from this call is ignored.
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

sqlite3_stmt* Database::prepared(const char* sql) {
  auto& statement = statements_.try_emplace(sql, nullptr, sqlite3_finalize).first->second;
  if (!statement) {
    sqlite3_stmt* made = nullptr;
    check(
        sqlite3_prepare_v3(connection_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &made, nullptr));
    statement.reset(made);
  }
  return statement.get();
}

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  // Every statement is a constant, so a general error can only come from the file.
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR) {
    throw Malformed(fmt::format("lifed.db is damaged ({}); restart the daemon, which repairs it",
                                sqlite3_errmsg(connection_.get())));
  }
  throw Refusal(Code::storage,
                fmt::format("the store has failed: {}", sqlite3_errmsg(connection_.get())));
}

Database::Rows::Rows(Database& database, sqlite3_stmt* statement)
    : database_(database), statement_(statement, sqlite3_reset) {}

bool Database::Rows::next() {
  const int status = sqlite3_step(statement_.get());
  database_.check(status);
  return status == SQLITE_ROW;
}

int64_t Database::Rows::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

std::string Database::Rows::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {data, data + sqlite3_column_bytes(statement_.get(), column)};
}

void Database::Rows::bind(int64_t value) {
  database_.check(sqlite3_bind_int64(statement_.get(), ++bound_, value));
}

void Database::Rows::bind(std::string_view text) {
  database_.check(sqlite3_bind_text64(statement_.get(), ++bound_, text.data(), text.size(),
                                      SQLITE_STATIC, SQLITE_UTF8));
}

void Database::Rows::bind(Blob blob) {
  database_.check(sqlite3_bind_blob64(statement_.get(), ++bound_, blob.bytes.data(),
                                      blob.bytes.size(), SQLITE_STATIC));
}

}  // namespace lifed::store
