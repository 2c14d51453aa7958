#include "tests/store/stored.hpp"
#include "tests/support/process.hpp"

namespace lifed::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Undrop = Stored;

TEST_F(Undrop, BringsAUniverseBackWithItsHistoryAlsoAfterARestart) {
  ask_all(
      {"create lab rule=B36/S23 engine=tiles", "load acorn", "tick 100", "sow 50 50", "tick 7"});
  const std::string before = whole("lab");
  for (const bool restart : {false, true}) {
    ASSERT_EQ(ask("drop lab"), "OK");
    if (restart) start();
    EXPECT_THAT(ask("list"), Not(HasSubstr("lab")));
    EXPECT_THAT(ask("list dropped=true"), HasSubstr("\nlab revision=2 bytes="));
    EXPECT_THAT(ask("undrop lab"), StartsWith("OK universe=lab generation=107 "));
    EXPECT_EQ(whole("lab"), before);
  }
  EXPECT_THAT(ask("fork early generation=0 revision=1"), HasSubstr(" population=7 "));
  ask_all({"use lab", "sow 99 99"});
  const std::string edited = whole("lab");
  start();
  EXPECT_EQ(whole("lab"), edited);
  EXPECT_THAT(ask("list dropped=true"), Not(HasSubstr("lab")));
}

TEST_F(Undrop, ARunGoesOnFromWhereItWasDropped) {
  ask_all({"create clock", "load blinker", "run interval=1"});
  int64_t reached = 0;
  while (reached < 10) reached = std::stoll(field(ask("status"), "generation"));
  ask("drop clock");
  const std::string status = ask("undrop clock");
  EXPECT_GE(std::stoll(field(status, "generation")), reached);
  EXPECT_EQ(field(status, "running"), "1");
}

TEST_F(Undrop, TakesTheLatestOfANameAndNeverReplacesAUniverse) {
  ask_all({"create a", "load blinker", "drop a", "create a", "load glider", "drop a", "create a"});
  EXPECT_THAT(ask("undrop a"), testing::AllOf(StartsWith("ERR busy"), HasSubstr("as=NAME")));
  EXPECT_THAT(ask("undrop a as=.hidden"), StartsWith("ERR syntax"));
  EXPECT_THAT(ask("undrop a as=second"),
              StartsWith("OK universe=second generation=0 population=5"));
  EXPECT_THAT(ask("undrop a as=first"), StartsWith("OK universe=first generation=0 population=3"));
  EXPECT_THAT(ask("undrop a as=none"), StartsWith("ERR unknown"));
  EXPECT_THAT(ask("list"), Not(HasSubstr("none")));
  EXPECT_THAT(ask("status"), StartsWith("OK universe=a generation=0 population=0 "));
  start();
  EXPECT_THAT(ask("use first"), HasSubstr(" population=3 "));
}

TEST_F(Undrop, EveryAcknowledgedEditOfAnotherClientComesBack) {
  ask("create busy");
  Socket editor(*daemon_);
  editor.ask("use busy");
  int acknowledged = 0;
  std::thread editing([&] {
    while (editor.ask(fmt::format("sow {} 0", acknowledged)).starts_with("OK")) ++acknowledged;
  });
  while (field(ask("status"), "population").size() < 2) {
  }
  ask("drop busy");
  editing.join();
  EXPECT_EQ(field(ask("undrop busy"), "population"), std::to_string(acknowledged));
}

TEST_F(Undrop, TheOldestGoWhenHistoryIsFullAndOneThatCannotFitCostsNoOther) {
  options_.store->history_bytes = 400'000;
  start();
  // Each takes about 130 kB, and the last one four times that.
  const auto make_and_drop = [this](const std::string& name, int side) {
    ask(fmt::format("create {}", name));
    ask(fmt::format("soup 0 0 {0} {0} seed=1", side));
    ask(fmt::format("fork {}-copy", name));
    ask(fmt::format("drop {} forever=true", name));
    ASSERT_EQ(ask(fmt::format("drop {}-copy", name)), "OK");
  };
  for (const char* name : {"a", "b", "c", "d"}) make_and_drop(name, 1000);
  make_and_drop("large", 2000);
  for (const char* gone : {"a-copy", "b-copy", "large-copy", "d"})
    EXPECT_THAT(ask(fmt::format("undrop {}", gone)), StartsWith("ERR unknown")) << gone;
  ask_all({"undrop c-copy", "undrop d-copy"});
  EXPECT_EQ(sql("SELECT count(DISTINCT universe) FROM checkpoints"), "3\n");
}

TEST_F(Undrop, OneThatNoLongerFitsComesBackAsFailedAndLosesNothing) {
  options_.memory = 9 << 20;
  start();
  ask_all({"create big", "soup 0 0 4000 4000 seed=1"});
  const std::string before = whole("big");
  ask_all({"drop big", "create other", "soup 0 0 4000 4000 seed=2"});
  EXPECT_THAT(ask("undrop big"), StartsWith("ERR limit: big could not be loaded"));
  ask_all({"wipe", "drop big", "undrop big"});
  EXPECT_EQ(whole("big"), before);
}

TEST(Drop, IsLoggedWithWhetherItCanBeUndone) {
  const Sandbox folder;
  Process stored("serve --port 0 --device cpu --data " + folder.path().string());
  Process ephemeral("serve --port 0 --device cpu --ephemeral");
  Socket first(stored.await_port());
  Socket second(ephemeral.await_port());
  for (Socket* client : {&first, &second}) {
    client->ask("create lab");
    client->ask("drop lab");
  }
  EXPECT_THAT(stored.await("dropped lab; "), StartsWith("undrop brings it back"));
  EXPECT_THAT(ephemeral.await("dropped lab; "), StartsWith("it is not kept"));
  EXPECT_THAT(second.ask("undrop lab"), StartsWith("ERR range: with --ephemeral"));
}

}  // namespace
}  // namespace lifed::test
