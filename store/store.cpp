#include "store/store.hpp"

#include <fmt/format.h>

#include "life/base/refusal.hpp"
#include "store/page_reader.hpp"
#include "store/repair.hpp"
#include "store/schema.hpp"

namespace lifed::store {
namespace {

constexpr const char* kSettings = R"(
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA journal_size_limit = 16777216;
PRAGMA secure_delete = OFF;
PRAGMA temp_store = MEMORY;
)";

/// How many free pages the file may keep for later checkpoints, in addition to a quarter of its
/// size. Past that, the file is shrunk.
constexpr int64_t kSparePages = 4096;

/// Whether the checkpoint with that number is still worth its space. The newest few are, and then
/// two for each doubling of age.
bool is_kept(int64_t number, int64_t newest) {
  const auto age = static_cast<uint64_t>(newest - number);
  return number % std::bit_floor(std::max<uint64_t>(age / 2, 1)) == 0;
}

void check_format_unless_new(const std::filesystem::path& file, const FileMarks& marks) {
  if (marks.application != 0 || marks.version != 0)
    check_format(file, marks.application, marks.version);
}

/// Readies a folder's file for SQLite to open. Returns the damaged file's path if it was repaired.
std::optional<std::filesystem::path> prepare(const Folder& folder, const std::string& vfs) {
  // The marks are read directly, since SQLite creates companion files even when it only reads.
  if (const auto marks = read_marks(folder.file())) check_format_unless_new(folder.file(), *marks);
  folder.make_private();
  return repair_if_damaged(folder, vfs);
}

}  // namespace

Store::Store(const Options& options)
    : folder_(options.folder, "stop it, or give this one --data DIR or --ephemeral"),
      damaged_file_(prepare(folder_, options.vfs)),
      database_(folder_.file(), options.vfs),
      history_bytes_(options.history_bytes) {
  const int64_t version = database_.integer("PRAGMA user_version");
  check_format_unless_new(file(), {database_.integer("PRAGMA application_id"), version});
  if (version == 0) database_.script("PRAGMA auto_vacuum = INCREMENTAL");
  database_.script(kSettings);
  if (version == 0) transact(true, [this] { create_store(database_); });
  // Delete the pieces of any checkpoint that the last daemon left unsealed. A failure is ignored,
  // because a full disk must not keep this daemon from starting.
  refusal_of([this] {
    transact(true, [this] {
      database_.run("DELETE FROM pieces WHERE checkpoint NOT IN (SELECT id FROM checkpoints)");
    });
  });
}

std::vector<Store::Universe> Store::universes() {
  std::vector<Universe> all;
  auto rows = database_.query(
      "SELECT id, name FROM universes ORDER BY (SELECT max(bytes) FROM checkpoints"
      " WHERE universe = universes.id)");
  while (rows.next()) all.push_back({rows.integer(0), rows.bytes(1)});
  return all;
}

Id Store::unused_id() {
  return 1 + database_.integer(
                 "SELECT max(id) FROM (SELECT id FROM universes UNION ALL"
                 " SELECT max(id) FROM checkpoints UNION ALL SELECT max(checkpoint) FROM pieces)");
}

size_t Store::bytes_in_use() {
  return (database_.integer("PRAGMA page_count") - database_.integer("PRAGMA freelist_count")) *
         database_.integer("PRAGMA page_size");
}

void Store::transact(bool sync, const std::function<void()>& work) {
  if (sync != syncing_)
    database_.script(sync ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
  syncing_ = sync;
  try {
    database_.run("BEGIN IMMEDIATE");
    if (!has_all_tables_) add_missing_tables(database_);
    work();
    database_.run("COMMIT");
    has_all_tables_ = true;
  } catch (...) {
    database_.roll_back();
    throw;
  }
}

bool Store::has(Id universe) {
  return database_.integer("SELECT 1 FROM universes WHERE id = ?", universe) != 0;
}

void Store::add(Id universe, const std::string& name, const Head& head) {
  database_.run("INSERT INTO universes VALUES (?, ?, ?, ?)", universe, name, head.moment.revision,
                Blob{pack(head)});
}

bool Store::drop(Id universe) {
  database_.run(
      "INSERT INTO dropped SELECT NULL, id, name, revision, head,"
      " (SELECT coalesce(max(id), 0) FROM checkpoints),"
      " (SELECT coalesce(sum(bytes), 0) FROM checkpoints WHERE universe = ?1) +"
      " (SELECT coalesce(sum(length(entry)), 0) FROM journal WHERE universe = ?1)"
      " FROM universes WHERE id = ?1",
      universe);
  database_.run("DELETE FROM universes WHERE id = ?", universe);
  trim();
  return database_.integer("SELECT universe FROM dropped ORDER BY number DESC") == universe;
}

std::optional<Id> Store::undrop(const std::string& name, const std::string& new_name) {
  const int64_t number =
      database_.integer("SELECT number FROM dropped WHERE name = ? ORDER BY number DESC", name);
  if (number == 0) return std::nullopt;
  const Id universe = database_.integer("SELECT universe FROM dropped WHERE number = ?", number);
  database_.run(
      "INSERT INTO universes SELECT universe, ?, revision, head FROM dropped WHERE number = ?",
      new_name, number);
  database_.run("DELETE FROM dropped WHERE number = ?", number);
  return universe;
}

std::vector<Store::Dropped> Store::dropped(size_t most) {
  std::vector<Dropped> found;
  auto rows = database_.query(
      "SELECT name, revision, bytes FROM dropped ORDER BY number DESC LIMIT ?", most);
  while (rows.next()) found.push_back({rows.bytes(0), rows.integer(1), rows.integer(2)});
  return found;
}

void Store::remove(Id universe) {
  remove_records(universe);
  database_.run("DELETE FROM universes WHERE id = ?", universe);
  database_.script("PRAGMA incremental_vacuum");
}

void Store::remove_records(Id universe) {
  database_.run(
      "DELETE FROM pieces WHERE checkpoint IN (SELECT id FROM checkpoints WHERE universe = ?)",
      universe);
  database_.run("DELETE FROM checkpoints WHERE universe = ?", universe);
  database_.run("DELETE FROM journal WHERE universe = ?", universe);
}

void Store::set_head(Id universe, const Head& head) {
  database_.run("UPDATE universes SET revision = ?2, head = ?3 WHERE id = ?1 AND revision <= ?2",
                universe, head.moment.revision, Blob{pack(head)});
}

void Store::append(Id universe, const Entry& entry) {
  if (!has(universe)) return;
  database_.run("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?)", universe, entry.before.revision,
                entry.before.generation.str(), entry.revisions, entry.kind, Blob{entry.packed});
}

void Store::add_piece(Id checkpoint, int64_t number, std::string_view piece) {
  database_.run("INSERT INTO pieces VALUES (?, ?, ?)", checkpoint, number, Blob{piece});
}

void Store::seal(Id universe, const Checkpoint& checkpoint) {
  if (!has(universe)) return discard(checkpoint.id);
  const int64_t last = database_.integer(
      "SELECT number FROM checkpoints WHERE universe = ? ORDER BY revision DESC, id DESC",
      universe);
  database_.run("INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?, ?)", checkpoint.id, universe,
                checkpoint.moment.revision, checkpoint.moment.generation.str(), last + 1,
                checkpoint.loaded ? 1 : 0, checkpoint.bytes, Blob{checkpoint.header});
}

void Store::discard(Id checkpoint) {
  database_.run(
      "DELETE FROM pieces WHERE checkpoint = ?1 AND ?1 NOT IN (SELECT id FROM checkpoints)",
      checkpoint);
}

void Store::remove_checkpoint(Id checkpoint) {
  database_.run("DELETE FROM checkpoints WHERE id = ?", checkpoint);
  discard(checkpoint);
}

void Store::thin(Id universe) {
  if (!has(universe)) return;
  std::vector<std::pair<Id, int64_t>> numbered;
  for (auto rows = database_.query("SELECT id, iif(loaded, -1, number) FROM checkpoints"
                                   " WHERE universe = ? ORDER BY revision, id",
                                   universe);
       rows.next();) {
    numbered.emplace_back(rows.integer(0), rows.integer(1));
  }
  // The oldest is where history starts, and the newest two always stay.
  for (size_t i = 1; i + 2 < numbered.size(); ++i) {
    const auto [id, number] = numbered[i];
    const int64_t newest = numbered.back().second;
    if (number >= 0 && number < newest && !is_kept(number, newest)) remove_checkpoint(id);
  }
  trim();
}

void Store::spare(Id universe, bool spared) {
  spared_.erase(universe);
  if (spared) spared_.insert(universe);
}

void Store::trim() {
  if (bytes_in_use() > history_bytes_) {
    const size_t needed = database_.integer(
        "SELECT sum(bytes) FROM (SELECT bytes, row_number() OVER (PARTITION BY universe"
        " ORDER BY revision DESC, id DESC) AS age FROM checkpoints"
        " WHERE universe IN (SELECT id FROM universes)) WHERE age <= 2");
    while (bytes_in_use() > needed + history_bytes_ && remove_oldest_history()) {
    }
  }
  if (database_.integer("PRAGMA freelist_count") >
      database_.integer("PRAGMA page_count") / 4 + kSparePages)
    database_.script("PRAGMA incremental_vacuum");
}

/// Removes a dropped universe, or else the oldest checkpoint of a universe that has more than two,
/// with the journal up to its next checkpoint. Returns false if there is nothing left to remove.
///
/// Checkpoints' ids rise with time, and a dropped universe is as old as the checkpoint that was the
/// store's newest when it was dropped. A dropped universe that could never fit goes first, so that
/// no other history is given up for it.
bool Store::remove_oldest_history() {
  const Id checkpoint = database_.integer(
      "SELECT id FROM checkpoints AS c WHERE universe IN (SELECT id FROM universes)"
      " AND EXISTS (SELECT 1 FROM checkpoints WHERE universe = c.universe LIMIT 1 OFFSET 2)"
      " AND NOT instr(?, ',' || universe || ',') ORDER BY id",
      fmt::format(",{},", fmt::join(spared_, ",")));
  const int64_t dropped = database_.integer(
      "SELECT number FROM dropped WHERE bytes > ?1 OR ?2 = 0 OR last_checkpoint < ?2"
      " ORDER BY bytes > ?1 DESC, number",
      history_bytes_, checkpoint);
  if (dropped != 0) {
    remove_records(database_.integer("SELECT universe FROM dropped WHERE number = ?", dropped));
    database_.run("DELETE FROM dropped WHERE number = ?", dropped);
    return true;
  }
  if (checkpoint == 0) return false;
  const Id universe =
      database_.integer("SELECT universe FROM checkpoints WHERE id = ?", checkpoint);
  remove_checkpoint(database_.integer(
      "SELECT id FROM checkpoints WHERE universe = ? ORDER BY revision, id", universe));
  database_.run(
      "DELETE FROM journal WHERE universe = ?1 AND revision < (SELECT min(revision)"
      " FROM checkpoints WHERE universe = ?1)",
      universe);
  return true;
}

void Store::touch() { write_format(database_); }

}  // namespace lifed::store
