#include "tests/store/stored.hpp"
#include "tests/support/process.hpp"

namespace lifed::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Backup : public Stored {
 protected:
  std::string succeed(const std::string& script) {
    const auto result = sandbox_.run(script);
    EXPECT_EQ(result.status, 0) << script << ": " << result.err;
    return result.out;
  }

  /// Returns the reason, and checks that no file has changed or been left behind.
  std::string refuse(const std::string& script) {
    const std::string listing = "find . -type f ! -name '.*' ! -name '*-shm' | sort | xargs cksum";
    const std::string before = succeed(listing);
    const auto result = sandbox_.run(script);
    EXPECT_EQ(result.status, 1) << script;
    EXPECT_EQ(succeed(listing), before) << script;
    return result.err;
  }
};

TEST_F(Backup, FinishesDuringARunAndHasEveryEditFromBeforeIt) {
  options_.store->checkpoint_work = 0;
  start();
  ask_all({"load acorn", "tick 50", "create gone", "load glider", "drop gone",
           "create busy rule=B34/S34:T512,512", "soup 0 0 512 512 seed=1", "run", "create edited"});
  const std::string main = whole("main");
  std::atomic<int> edits = 0;
  std::jthread editing([&](const std::stop_token& stop) {
    Socket editor(*daemon_);
    for (editor.ask("use edited"); !stop.stop_requested(); ++edits)
      editor.ask(fmt::format("sow {} 0", edits.load()));
  });
  while (edits < 10) std::this_thread::yield();
  EXPECT_THAT(succeed("lifed backup copy.db --data data"), StartsWith("universes=3 bytes="));
  editing = {};
  EXPECT_EQ(succeed("stat -c '%n %a' copy.db*"), "copy.db 600\n");

  succeed("lifed restore copy.db --data elsewhere");
  options_.store->folder = sandbox_.path() / "elsewhere";
  start();
  EXPECT_EQ(whole("main"), main);
  EXPECT_EQ(field(ask("use busy"), "running"), "1");
  const std::string edited = ask("use edited");
  EXPECT_GE(std::stoi(field(edited, "population")), 10);
  EXPECT_EQ(field(edited, "population"), field(edited, "revision"));
  EXPECT_THAT(ask("undrop gone"), HasSubstr(" population=5 "));
}

TEST_F(Backup, RestoreSetsAStaleLogAsideAndCanBeUndone) {
  ask("load glider");
  const std::string backed_up = whole("main");
  stop();
  succeed("lifed backup copy.db --data data");
  {
    Process killed("serve --port 0 --device cpu --data " + (sandbox_.path() / "data").string());
    Socket client(killed.await_port());
    for (const char* request : {"create later", "load acorn", "use main", "wipe"})
      client.ask(request);
    EXPECT_THAT(refuse("lifed restore copy.db --data data"),
                HasSubstr("stop it before you restore"));
  }
  succeed("test -s data/lifed.db-wal");
  EXPECT_THAT(succeed("lifed restore copy.db --data data; test ! -e data/lifed.db-wal"),
              HasSubstr("the previous store is kept as "));
  start();
  EXPECT_EQ(whole("main"), backed_up);
  EXPECT_THAT(ask("use later"), StartsWith("ERR unknown"));
  stop();

  succeed("lifed restore data/lifed.db.replaced-*/lifed.db --data data");
  start();
  EXPECT_THAT(ask("use later"), HasSubstr(" population=7 "));
}

TEST_F(Backup, RestoreRefusesWhatIsNotAWholeStore) {
  ask_all({"soup 0 0 600 600 seed=1", "fork copy"});
  stop();
  succeed(R"sh(set -e; lifed backup good.db --data data
    change() { cp good.db $1; sqlite3 $1 "$2"; }
    : > empty.db; echo text > text.db; head -c 50000 good.db > cut.db; sqlite3 other.db 'CREATE TABLE t (x)'
    change newer.db 'PRAGMA user_version = 99'
    change lacking.db 'DELETE FROM journal'
    cp good.db flipped.db
    printf changed | dd of=flipped.db bs=1 seek=$(($(stat -c %s good.db) - 6000)) conv=notrunc)sh");
  for (const auto& [file, reason] : std::initializer_list<std::pair<const char*, const char*>>{
           {"missing", "there is no file"},
           {"empty", "not a lifed store"},
           {"text", "not a lifed store"},
           {"other", "not a lifed store"},
           {"cut", "is damaged"},
           {"newer", "from a newer lifed"},
           {"lacking", "damaged records of main;"},
           {"flipped", "damaged records of copy;"}})
    EXPECT_THAT(refuse(fmt::format("lifed restore {}.db --data data", file)), HasSubstr(reason));
  succeed("lifed restore flipped.db --data data --allow-damage");
  start();
  EXPECT_THAT(whole("copy"), StartsWith("ERR storage"));
  EXPECT_THAT(whole("main"), StartsWith("revision=1 "));
}

TEST_F(Backup, RestoreReplacesAStoreThatCannotBeOpened) {
  stop();
  succeed("echo rubbish > data/lifed.db; cp " LIFED_SOURCE_DIR
          "/tests/store/format-1.db old.db;"
          "lifed restore old.db --data data");
  EXPECT_EQ(succeed("cat data/lifed.db.replaced-*/lifed.db"), "rubbish\n");
  start();
  EXPECT_THAT(ask("status"), HasSubstr("generation=525 population=323 "));
}

TEST_F(Backup, ReplacesOnlyAnEarlierBackupAndOnlyWithAWholeOne) {
  ask_all({"soup 0 0 2000 2000 seed=1", "fork copy"});
  stop();
  succeed(
      "echo notes > notes.txt; touch stale.db-wal; ln -s data/lifed.db link.db;"
      "lifed backup copy.db --data data && lifed backup copy.db --data data");
  for (const auto& [file, reason] : std::initializer_list<std::pair<const char*, const char*>>{
           {"notes.txt", "not an earlier backup"},
           {"data/lifed.db", "the store itself"},
           {"data/lifed.db-wal", "the store itself"},
           {"link.db", "the store itself"},
           {"stale.db", "stale.db-wal"},
           {"data", "not a regular file"},
           {"missing/copy.db", "cannot write"}})
    EXPECT_THAT(refuse(fmt::format("lifed backup {} --data data", file)), HasSubstr(reason));
  EXPECT_THAT(refuse("lifed backup copy.db --data nowhere"), HasSubstr("there is no store"));
  EXPECT_THAT(refuse("ulimit -f 100; lifed backup copy.db --data data"), HasSubstr("has failed"));
  sql("DELETE FROM pieces");
  EXPECT_THAT(refuse("lifed backup copy.db --data data"), HasSubstr("damaged records of copy;"));
}

}  // namespace
}  // namespace lifed::test
