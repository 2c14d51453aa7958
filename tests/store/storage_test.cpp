#include <gmock/gmock.h>

#include <map>

#include "tests/store/stored.hpp"

namespace lifed::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(Stored, EveryUniverseComesBackAsItWas) {
  ask("load \"#N Mine\\n#C a note\\n3o!\"");
  ask("create brain rule=345/2/4:T99,99 engine=cells");
  ask("soup 0 0 20 20");
  ask("tick 7");
  const std::string brain = ask("status") + ask("cells");
  ask("create far");
  ask("load gosper-gun");
  ask("tick 2^100");
  ask("sow 5000 5000");
  const std::string far = ask("status") + ask("hash");
  ask("create gone");
  ask("drop gone");
  start();
  EXPECT_THAT(ask("export"), HasSubstr("#N Mine\n#C a note\n"));
  ask("use brain");
  EXPECT_EQ(ask("status") + ask("cells"), brain);
  ask("use far");
  EXPECT_EQ(ask("status") + ask("hash"), far);
  EXPECT_THAT(ask("use gone"), StartsWith("ERR unknown"));
}

TEST_F(Stored, ARunResumesAndAPauseHolds) {
  ask("load glider");
  ask("run interval=1 step=4 until=400");
  start();
  EXPECT_EQ(field(ask("status"), "running"), "1");
  while (field(ask("status"), "running") == "1") {
  }
  EXPECT_THAT(ask("status"), HasSubstr("generation=400 population=5 box=100,100,102,102"));
  ask("run");
  const std::string paused = field(ask("pause"), "generation");
  start();
  EXPECT_THAT(ask("status"),
              testing::AllOf(HasSubstr("generation=" + paused), HasSubstr("running=0")));
}

TEST_F(Stored, ForkGoesBackToEveryRevisionThroughCrashesAndRestarts) {
  Dice dice(1);
  std::map<std::string, std::string> last_of_revision;
  for (int i = 0; i < 300; ++i) {
    if (dice.one_in(20)) ask(dice.pick({"crash store", "crash universes/main/universe"}));
    if (dice.one_in(100)) start();
    ASSERT_THAT(ask(random_command(dice)), StartsWith("OK"));
    last_of_revision[field(state(), "revision")] = state();
  }
  for (const auto& [revision, then] : last_of_revision) {
    ASSERT_THAT(ask("fork past revision=" + revision), StartsWith("OK universe=past"));
    ASSERT_EQ(state(), then);
    ask("drop past");
    ask("use main");
  }
}

TEST_F(Stored, ForkFindsAGenerationAndAStrokeWithinABatch) {
  ask("load r-pentomino");
  ask("tick 2000");
  client_->send("wipe\nsow 0 0\nsow 1 0\nsow 0 0 state=2\nsow 2 0\n");
  for (int i = 0; i < 4; ++i) client_->reply();
  EXPECT_EQ(client_->reply(), "OK generation=2000 population=3 changed=1 revision=5");
  EXPECT_THAT(ask("history"), HasSubstr("\nrevision=2 generation=2000 edit=wipe\n"));
  EXPECT_THAT(ask("fork x generation=2001"), StartsWith("ERR range: history has no such moment"));
  EXPECT_THAT(ask("fork x revision=3 generation=5"), StartsWith("ERR range"));
  EXPECT_THAT(ask("fork x generation=1103"), HasSubstr("generation=1103 population=116 "));
  ask("use main");
  EXPECT_THAT(ask("fork y revision=4"), HasSubstr("population=2 box=0,0,1,0 "));
  start();
  EXPECT_THAT(ask("use x"), HasSubstr("generation=1103 population=116 "));
}

TEST_F(Stored, HistoryIsThinnedToItsBudget) {
  options_.store->checkpoint_work = 0;
  options_.store->history_bytes = 200'000;
  start();
  ask("rule B34/S34:T1024,1024");
  ask("soup 0 0 1024 1024 seed=1");
  await_checkpoints(6);
  const std::string before = state();
  EXPECT_LE(std::stoi(sql("SELECT count(*) FROM checkpoints")), 3);
  EXPECT_THAT(ask("fork x generation=1"), StartsWith("ERR range"));
  const std::string oldest = field(ask("history"), "generation");
  EXPECT_EQ(field(ask("fork x generation=" + oldest), "generation"), oldest);
  start();
  EXPECT_EQ(state(), before);
}

TEST_F(Stored, ADamagedCheckpointIsPassedOver) {
  options_.store->checkpoint_work = 0;
  start();
  ask("load r-pentomino");
  await_checkpoints(1);
  const std::string before = state();
  stop();
  sql("UPDATE pieces SET cells = substr(cells, 1, 20) || 'x' || substr(cells, 22)"
      " WHERE checkpoint IN (SELECT id FROM checkpoints WHERE NOT loaded)");
  start();
  EXPECT_EQ(state(), before);
}

TEST_F(Stored, ALostLoadIsNeverServedAndThePastIsStillThere) {
  ask("sow 1 1 2 2");
  ask("load glider");
  ask("create other");
  stop();
  sql("UPDATE pieces SET cells = zeroblob(30)");
  start();
  for (const char* request : {"status", "cells", "sow 0 0", "tick", "fork x"})
    EXPECT_THAT(ask(request), StartsWith("ERR storage: ")) << request;
  EXPECT_THAT(ask("list"), HasSubstr("\nmain failed=1\nother "));
  EXPECT_THAT(ask("fork saved revision=1"), HasSubstr("population=2 "));
  EXPECT_EQ(ask("drop main"), "OK");
  EXPECT_THAT(ask("use main"), HasSubstr("population=0 "));
}

TEST_F(Stored, AUniverseThatNoLongerFitsWaitsForMoreMemory) {
  ask("soup 0 0 4000 4000 seed=1");
  const std::string before = state();
  const size_t plenty = std::exchange(options_.memory, 1 << 20);
  start();
  EXPECT_THAT(ask("wipe"), StartsWith("ERR limit: main could not be loaded"));
  options_.memory = plenty;
  start();
  EXPECT_EQ(state(), before);
}

TEST_F(Stored, AUniverseThatWasOnceLargeLoadsBesideOneThatIsNow) {
  options_.memory = 12 << 20;
  start();
  for (const char* request :
       {"soup 0 0 300 300 seed=1", "tick 200", "soup 0 0 4000 4000", "wipe 1 1 4000 4000",
        "create large", "soup 0 0 4000 4000", "use main"})
    ASSERT_THAT(ask(request), StartsWith("OK"));
  const std::string before = state();
  start();
  EXPECT_EQ(state(), before);
  EXPECT_THAT(ask("use large"), HasSubstr("revision=1"));
}

TEST_F(Stored, ADamagedHeadLeavesThePastInReach) {
  for (const char* request : {"load glider", "tick 4", "sow 9 9"}) ask(request);
  stop();
  sql("UPDATE universes SET head = x'00112233'");
  start();
  EXPECT_THAT(ask("status"), StartsWith("ERR storage"));
  EXPECT_THAT(ask("fork saved"), HasSubstr("generation=4 population=6 "));
}

TEST_F(Stored, OthersAreServedWhileOneLoads) {
  ask("create slow rule=B34/S34:T512,512");
  ask("soup 0 0 512 512 seed=1");
  // A replay that does not end.
  ask("tick");
  stop();
  {
    store::Store store(*options_.store);
    store.transact(true,
                   [&] { store.set_head(store.universes().back().id, {{1, Count(1) << 50}, {}}); });
  }
  start();
  EXPECT_THAT(ask("sow 0 0"), StartsWith("OK"));
  EXPECT_THAT(ask("list"), HasSubstr("\nslow loading=1"));
  Socket waiting(*daemon_);
  waiting.send("use slow\n");
  ask("crash universes/slow/universe");
  EXPECT_EQ(ask("drop slow"), "OK");
  EXPECT_THAT(waiting.reply(), testing::ContainsRegex("dropped|no universe"));
}

TEST_F(Stored, TheFolderIsPrivateAndHasOneDaemon) {
  EXPECT_EQ(sandbox_.run("stat -c %a data data/lifed.db data/lifed.db-wal").out, "700\n600\n600\n");
  const auto second = sandbox_.run("lifed serve --port 0 --data data");
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("another daemon is using"));
}

TEST_F(Stored, ANewerFormatIsRefusedUntouched) {
  stop();
  sql("PRAGMA user_version = 2");
  const auto result = sandbox_.run(
      "sum() { ls -l --full-time data; cat data/* | cksum; }; sum > before;"
      "lifed serve --port 0 --data data; echo $?; sum | diff - before");
  EXPECT_EQ(result.out, "1\n");
  EXPECT_THAT(result.err, HasSubstr("has format 2, from a newer lifed"));
}

/// Each release that changes the format adds a store here. None is ever written again.
TEST_F(Stored, TheStoreOfFormat1Opens) {
  stop();
  fs::copy_file(LIFED_SOURCE_DIR "/tests/store/format-1.db", sandbox_.path() / "data/lifed.db",
                fs::copy_options::overwrite_existing);
  start();
  std::istringstream expected(read_file(LIFED_SOURCE_DIR "/tests/store/format-1.txt"));
  int checked = 0;
  for (std::string request, reply; getline(expected, request) && getline(expected, reply);
       ++checked)
    EXPECT_THAT(ask(request), HasSubstr(reply)) << request;
  EXPECT_GT(checked, 10);
  const std::string gun = whole("gun");
  ask_all({"drop gun", "undrop gun"});
  EXPECT_EQ(whole("gun"), gun);
}

TEST(Ephemeral, ForksOnlyThePresent) {
  const Daemon daemon;
  Socket client(daemon);
  client.ask("load glider");
  EXPECT_THAT(client.ask("fork a revision=0"), StartsWith("ERR range: with --ephemeral"));
  EXPECT_THAT(client.ask("fork a"), StartsWith("OK universe=a generation=0 population=5 "));
  client.ask("wipe");
  EXPECT_EQ(field(client.ask("use main"), "population"), "5");
}

}  // namespace
}  // namespace lifed::test
