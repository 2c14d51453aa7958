#include "store/backup.hpp"

#include <fmt/format.h>

#include <set>

#include "store/history.hpp"
#include "store/page_reader.hpp"
#include "store/schema.hpp"

namespace lifed::store {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEveryRecord = R"(
SELECT id, head FROM universes
UNION ALL SELECT universe, head FROM dropped
UNION ALL SELECT universe, entry FROM journal
UNION ALL SELECT universe, header FROM checkpoints
UNION ALL SELECT universe, cells FROM pieces JOIN checkpoints ON checkpoints.id = checkpoint
)";

[[noreturn]] void refuse_pages(const fs::path& source) {
  throw std::runtime_error(
      fmt::format("{} is damaged, or is not a lifed store; nothing was changed", source.string()));
}

/// `VACUUM INTO` reads in one transaction. SQLite's backup API would instead start again whenever
/// the daemon wrote, and so would never finish during a run.
void copy_database(const fs::path& source, const fs::path& draft) {
  try {
    Database database(source, "");
    check_format(source, database.integer("PRAGMA application_id"),
                 database.integer("PRAGMA user_version"));
    database.run("VACUUM INTO ?", fs::absolute(draft).string());
  } catch (const Malformed&) {
    refuse_pages(source);
  }
}

/// Checks every page and every checksum, and that each universe has all that it needs to load.
CopyReport inspect(const fs::path& source, const fs::path& draft) {
  Database database(draft, "");
  if (!has_intact_pages(database)) refuse_pages(source);
  add_missing_tables(database);
  std::set<Id> damaged;
  for (auto records = database.query(kEveryRecord); records.next();) {
    if (!is_intact(records.bytes(1))) damaged.insert(records.integer(0));
  }
  CopyReport report;
  report.bytes = fs::file_size(draft);
  for (auto rows = database.query("SELECT id, name FROM universes ORDER BY name"); rows.next();) {
    ++report.universes;
    const Id id = rows.integer(0);
    if (damaged.contains(id) || refusal_of([&] { History(draft, "", id).check_loadable(); }))
      report.damaged.push_back(rows.bytes(1));
  }
  for (auto rows = database.query("SELECT universe, name FROM dropped"); rows.next();) {
    if (damaged.contains(rows.integer(0))) report.damaged.push_back(rows.bytes(1) + " (dropped)");
  }
  return report;
}

CopyReport write_checked_copy(const fs::path& source, const DraftFile& draft, OnDamage on_damage) {
  copy_database(source, draft.path());
  CopyReport report = inspect(source, draft.path());
  if (report.damaged.empty() || on_damage == OnDamage::keep) return report;
  throw std::runtime_error(
      fmt::format("{} has damaged records of {}; nothing was changed. To copy it as it is, add "
                  "--allow-damage",
                  source.string(), fmt::join(report.damaged, ", ")));
}

void check_destination(const fs::path& store, const fs::path& file) {
  const auto refuse = [&](std::string_view why) {
    throw std::runtime_error(fmt::format("cannot back up to {}: {}", file.string(), why));
  };
  const fs::path resolved = fs::weakly_canonical(fs::absolute(file));
  for (const char* suffix : {"", "-wal", "-shm", "-journal"}) {
    if (resolved == fs::weakly_canonical(store).string() + suffix)
      refuse("that file is part of the store itself");
  }
  for (const char* suffix : {"-wal", "-journal"}) {
    if (const std::string log = file.string() + suffix; fs::exists(log))
      refuse(fmt::format("SQLite would apply {} to the copy, and damage it", log));
  }
  if (!fs::exists(file)) return;
  if (!fs::is_regular_file(file)) refuse("it is not a regular file");
  const auto marks = read_marks(file);
  if (!fs::is_empty(file) && (!marks || marks->application != kApplicationId))
    refuse("it exists, and is not an earlier backup");
}

}  // namespace

CopyReport back_up(const fs::path& folder, const fs::path& file, OnDamage on_damage) {
  const fs::path store = fs::absolute(folder) / kStoreFileName;
  if (!fs::is_regular_file(store)) {
    throw std::runtime_error(fmt::format(
        "there is no store in {}; name the daemon's folder with --data DIR", folder.string()));
  }
  check_destination(store, file);
  const DraftFile draft(file);
  CopyReport report = write_checked_copy(store, draft, on_damage);
  draft.publish();
  return report;
}

CopyReport restore(const fs::path& folder, const fs::path& file, OnDamage on_damage) {
  if (!fs::is_regular_file(file))
    throw std::runtime_error(fmt::format("there is no file {}", file.string()));
  const Folder locked(folder, "stop it before you restore");
  const DraftFile draft(locked.file());
  CopyReport report = write_checked_copy(fs::absolute(file), draft, on_damage);
  report.replaced = locked.replace_store(draft, "replaced");
  locked.make_private();
  return report;
}

}  // namespace lifed::store
