#include <map>
#include <random>
#include <set>

#include "tests/store/stored.hpp"
#include "tests/support/captured_log.hpp"

namespace lifed::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr size_t kPageBytes = 4096;

class DamagedPage : public Stored {
 protected:
  /// Makes a store that has every kind of page: interior, leaf, overflow, index and free.
  void fill() {
    for (const std::string name : {"a", "b", "c"}) {
      ask("create " + name);
      ask("soup 0 0 200 200 seed=1");
      ask(fmt::format("fork {}-copy", name));
      for (int i = 0; i < 70; ++i) ask(fmt::format("toggle {} -9", i));
      ask("tick 3");
    }
    ask_all({"create gone", "load glider", "drop gone", "use main", "load acorn"});
    for (const char* name : {"main", "a", "b", "c", "a-copy", "b-copy", "c-copy"}) {
      ask(fmt::format("use {}", name));
      states_[name] = state();
    }
    stop();
    // Deleted rows stay in free pages, and must not come back.
    sql("PRAGMA secure_delete = OFF; INSERT INTO universes SELECT 1000 + rowid, 'deleted-' || "
        "rowid,"
        " 0, entry FROM journal; DELETE FROM universes WHERE id > 1000");
    ASSERT_NE(sql("PRAGMA freelist_count"), "0\n");
  }

  /// For each page that holds rows, the universes that those rows belong to. SQLite's `dbstat`
  /// lists a table's leaves in the order of its rows, each followed by the overflow pages of its
  /// cells.
  std::map<size_t, std::set<std::string>> owners_of_pages() {
    const std::string name_of = "SELECT coalesce((SELECT name FROM universes WHERE id = ";
    std::map<size_t, std::set<std::string>> owners;
    for (const auto& [table, universe] : std::map<std::string, std::string>{
             {"universes", "t.id"},
             {"journal", "t.universe"},
             {"checkpoints", "t.universe"},
             {"pieces", "(SELECT universe FROM checkpoints WHERE id = t.checkpoint)"}}) {
      std::istringstream names(sql(
          fmt::format("{}{}), 'gone') FROM {} AS t ORDER BY t.rowid", name_of, universe, table)));
      std::istringstream pages(sql(
          fmt::format("SELECT pageno || ' ' || ncell || ' ' || path FROM dbstat WHERE name = '{}'"
                      " AND pagetype != 'internal' ORDER BY path",
                      table)));
      std::vector<std::string> cells;
      size_t page = 0;
      size_t count = 0;
      for (std::string path; pages >> page >> count >> path;) {
        if (const size_t plus = path.find('+'); plus != std::string::npos) {
          owners[page] = {cells.at(std::stoul(path.substr(plus - 3, 3), nullptr, 16))};
          continue;
        }
        cells.resize(count);
        for (std::string& name : cells) names >> name;
        owners[page] = {cells.begin(), cells.end()};
      }
    }
    return owners;
  }

  void start_with(const std::string& bytes) {
    stop();
    std::filesystem::remove_all(sandbox_.path() / "data");
    std::filesystem::create_directory(sandbox_.path() / "data");
    sandbox_.write("data/lifed.db", bytes);
    start();
  }

  std::map<std::string, std::string> states_;
};

TEST_F(DamagedPage, CostsOnlyTheUniversesWithRowsInIt) {
  fill();
  const auto owners = owners_of_pages();
  const std::string intact = sandbox_.read("data/lifed.db");
  std::mt19937 random(1);
  int losses = 0;
  for (size_t page = 1; page <= intact.size() / kPageBytes; ++page) {
    for (const bool noise : {false, true}) {
      SCOPED_TRACE(fmt::format("page {}, filled with {}", page, noise ? "noise" : "zeros"));
      std::string bytes = intact;
      for (size_t i = 0; i < kPageBytes; ++i)
        bytes[(page - 1) * kPageBytes + i] = static_cast<char>(noise ? random() : 0);
      start_with(bytes);
      for (const auto& [name, expected] : states_) {
        ASSERT_THAT(ask("use " + name), StartsWith("OK"));
        const std::string found = state();
        if (found.starts_with("ERR storage")) {
          ++losses;
          EXPECT_TRUE(owners.contains(page) && owners.at(page).contains(name)) << found;
        } else {
          EXPECT_EQ(found, expected);
          EXPECT_THAT(ask("sow 999 999"), StartsWith("OK"));
        }
      }
      EXPECT_THAT(ask("list"), testing::Not(HasSubstr("deleted")));
      ask_all({"create new", "load acorn", "drop new", "undrop new"});
    }
  }
  EXPECT_GT(losses, 0);
}

TEST_F(DamagedPage, AHeaderThatHasLostItsMarksCostsNothing) {
  ask_all({"load acorn", "tick 9", "create other", "soup 0 0 200 200 seed=1", "fork copy"});
  const std::string before = whole("main") + whole("copy");
  stop();
  // This is what sqlite3's `.recover` or `.dump` makes: the tables, without the marks.
  ASSERT_EQ(sandbox_.run("sqlite3 data/lifed.db .dump | sqlite3 dumped.db").status, 0);
  std::vector<std::string> files{sandbox_.read("dumped.db")};
  for (const char filling : {'\0', 'x'})
    files.push_back(sandbox_.read("data/lifed.db").replace(24, 64, 64, filling));
  for (const std::string& bytes : files) {
    start_with(bytes);
    EXPECT_EQ(whole("main") + whole("copy"), before);
  }
}

TEST_F(DamagedPage, IsLoggedAndTheFileIsKeptAndALostHeadLeavesThePastInReach) {
  fill();
  const size_t page =
      std::stoul(sql("SELECT rootpage FROM sqlite_schema WHERE name = 'universes'"));
  std::string bytes = sandbox_.read("data/lifed.db");
  bytes.replace((page - 1) * kPageBytes, kPageBytes, kPageBytes, 'x');
  const CapturedLog log;
  start_with(bytes);
  EXPECT_THAT(ask("status"), StartsWith("ERR storage: main could not be loaded"));
  EXPECT_THAT(ask("fork saved"), HasSubstr(" population=7 "));
  stop();
  EXPECT_THAT(log.text(), HasSubstr("the damaged file is kept as "));
  EXPECT_TRUE(sandbox_.run("cat data/lifed.db.damaged-*/lifed.db").out == bytes);
}

TEST_F(DamagedPage, EditsThatAreOnlyInTheWriteAheadLogSurviveTheRepair) {
  ask_all({"create large", "soup 0 0 600 600 seed=1", "fork damaged"});
  start();
  ask_all({"load glider", "tick 4", "sow 9 9"});
  const std::string before = whole("main");
  // A copy of an idle daemon's files is what `kill -9` would leave.
  const auto copied =
      sandbox_.run(R"sh(set -e; mkdir killed; cp data/lifed.db data/lifed.db-wal killed
    dd if=/dev/zero of=killed/lifed.db bs=4096 count=1 conv=notrunc \
      seek=$(($(stat -c %s killed/lifed.db) / 4096 - 3)))sh");
  ASSERT_EQ(copied.status, 0) << copied.err;
  options_.store->folder = sandbox_.path() / "killed";
  start();
  EXPECT_EQ(whole("main"), before);
  EXPECT_THAT(whole("damaged"), StartsWith("ERR storage"));
  EXPECT_EQ(sandbox_.run("ls killed | grep -c damaged").out, "1\n");
}

TEST_F(DamagedPage, AFileWithNothingOfAStoreInItIsLeftAlone) {
  EXPECT_THAT([this] { start_with(std::string(3 * kPageBytes, 'x')); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("is not a lifed store")));
  EXPECT_EQ(sandbox_.run("ls data; tr -d x < data/lifed.db").out, "lifed.db\n");
}

}  // namespace
}  // namespace lifed::test
