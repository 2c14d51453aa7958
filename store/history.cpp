#include "store/history.hpp"

#include <fmt/format.h>

namespace lifed::store {
namespace {

Count count_at(const Database::Rows& row, int column) {
  const std::string digits = row.bytes(column);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
    refuse_damaged("a generation is not a number");
  return Count(digits);
}

Moment moment_of(const Database::Rows& row) {
  return {static_cast<uint64_t>(row.integer(0)), count_at(row, 1)};
}

/// The journal entry in a row, without its packed effect.
Entry entry_without_effect(const Database::Rows& row) {
  return {moment_of(row), static_cast<uint64_t>(row.integer(2)), row.bytes(3), {}};
}

constexpr const char* kNewestFirst =
    "SELECT revision, generation, revisions, kind FROM journal WHERE universe = ? AND revision < ?"
    " ORDER BY revision DESC";

/// The moment that `when` asks for, if it lies between `first` and `last`. The revisions between
/// them come from one batch of edits, so all but the last have only the generation of `first`.
std::optional<Moment> within(const When& when, const Moment& first, const Moment& last) {
  const uint64_t revision = when.revision.value_or(last.revision);
  if (revision < first.revision || revision > last.revision) return std::nullopt;
  const Count& end = revision == last.revision ? last.generation : first.generation;
  const Count generation = when.generation.value_or(end);
  if (generation < first.generation || generation > end) return std::nullopt;
  return Moment{revision, generation};
}

}  // namespace

History::History(const std::filesystem::path& file, const std::string& vfs, Id universe)
    : database_(file, vfs), universe_(universe) {
  database_.run("BEGIN");
}

Head History::head() {
  auto rows = database_.query("SELECT head FROM universes WHERE id = ?", universe_);
  if (!rows.next()) throw Refusal(Code::unknown, "the universe was dropped");
  const std::string packed = rows.bytes(0);
  if (packed.empty()) refuse_damaged("the record of how far it had got is lost");
  return unpack_head(packed);
}

Moment History::start() {
  auto rows = database_.query(
      "SELECT revision, generation FROM checkpoints WHERE universe = ? ORDER BY revision, id",
      universe_);
  if (rows.next()) return moment_of(rows);
  head();
  refuse_damaged("there is no checkpoint");
}

Moment History::last_known() {
  Moment moment;
  if (!refusal_of([&] { moment = head().moment; })) return moment;
  const std::vector<Entry> last = recent(1);
  if (last.empty()) return start();
  return {last.front().before.revision + last.front().revisions, generation_after(last.front())};
}

std::vector<Entry> History::recent(size_t most) {
  std::vector<Entry> found;
  auto rows = database_.query(kNewestFirst, universe_, kMaxAddress);
  while (found.size() < most && rows.next()) found.push_back(entry_without_effect(rows));
  std::ranges::reverse(found);
  return found;
}

Count History::generation_after(const Entry& entry) {
  if (entry.kind != name_of(Load{})) return entry.before.generation;
  auto rows = database_.query(
      "SELECT generation FROM checkpoints WHERE universe = ? AND revision = ? AND loaded",
      universe_, entry.before.revision + 1);
  if (!rows.next()) refuse_damaged("the cells of a load are lost");
  return count_at(rows, 0);
}

Moment History::find(const When& when, const Moment& now) {
  const Moment oldest = start();
  Moment end = now;
  for (auto rows = database_.query(kNewestFirst, universe_, now.revision); rows.next();) {
    const Entry entry = entry_without_effect(rows);
    if (const auto found = within(when, {entry.before.revision + 1, generation_after(entry)}, end))
      return *found;
    end = entry.before;
  }
  if (const auto found = within(when, oldest, end)) return *found;
  throw Refusal(
      Code::range,
      fmt::format("history has no such moment; it runs from revision {} at generation {} "
                  "to revision {} at generation {}",
                  oldest.revision, oldest.generation.str(), now.revision, now.generation.str()));
}

/// The journal entries that lead from revision `first` to revision `last`.
std::vector<Entry> History::entries(uint64_t first, uint64_t last) {
  std::vector<Entry> found;
  auto rows = database_.query(
      "SELECT revision, generation, revisions, kind, entry FROM journal WHERE universe = ?"
      " AND revision >= ? ORDER BY revision",
      universe_, first);
  for (; first < last; first += found.back().revisions) {
    if (!rows.next() || moment_of(rows).revision != first)
      refuse_damaged("the journal lacks an entry");
    found.push_back(entry_without_effect(rows));
    found.back().packed = rows.bytes(4);
  }
  return found;
}

Route History::route(const Moment& goal, const Budget& budget, const Assemble& assemble) {
  return route(goal, [&](std::string_view header, const auto& piece) {
    return read_snapshot(header, piece, budget, assemble);
  });
}

void History::check_loadable() {
  for (const Entry& entry : route(head().moment, check_snapshot).entries) {
    if (entry.kind == name_of(Load{})) refuse_damaged("the cells of a load are lost");
    if (!is_intact(entry.packed)) refuse_damaged("a record fails its checksum");
  }
}

Route History::route(const Moment& goal, const ReadSnapshot& read) {
  std::optional<Refusal> damage;
  auto rows = database_.query(
      "SELECT revision, generation, id, loaded, header FROM checkpoints WHERE universe = ?"
      " AND revision <= ? ORDER BY revision DESC, id DESC",
      universe_, goal.revision);
  const auto piece = [&](int64_t number) {
    auto found = database_.query("SELECT cells FROM pieces WHERE checkpoint = ? AND number = ?",
                                 rows.integer(2), number);
    if (!found.next()) refuse_damaged("a checkpoint lacks a piece");
    return found.bytes(0);
  };
  while (rows.next()) {
    try {
      const Moment at = moment_of(rows);
      std::vector<Entry> since = entries(at.revision, goal.revision);
      if (at.generation > (since.empty() ? goal : since.front().before).generation) continue;
      Snapshot start = read(rows.bytes(4), piece);
      if (start.revision != at.revision || start.world.generation() != at.generation)
        refuse_damaged("a checkpoint is out of its place");
      return {std::move(start), std::move(since), goal, damage};
    } catch (const Refusal& refusal) {
      if (refusal.code() != Code::storage || rows.integer(3) != 0) throw;
      damage = refusal;
    }
  }
  if (damage) throw Refusal(*damage);
  refuse_damaged("there is no checkpoint");
}

}  // namespace lifed::store
