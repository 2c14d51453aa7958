// A command acts on the universe that its caller meant, or is refused.

#include <gmock/gmock.h>

#include "server/protocol/parser.hpp"
#include "tests/support/daemon.hpp"

namespace lifed::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Choice : public testing::Test {
 protected:
  Choice() {
    witness_.ask("load glider");
    witness_.ask("create taken");
  }
  ~Choice() override { EXPECT_THAT(witness_.ask("use main"), HasSubstr("population=5 ")); }

  /// The first line of the reply to a RESP request, on a connection that the caller then leaves.
  static std::string last_reply(Socket& client, const Words& words) {
    client.send(encode_request(words));
    return client.line();
  }
  std::string population_of(const std::string& name) {
    return field(witness_.ask("status universe=" + name), "population");
  }

  Daemon daemon_;
  Socket witness_{daemon_};
};

TEST_F(Choice, AFailedChoiceLeavesNoUniverseUntilTheNext) {
  for (const char* failure : {"use nowhere", "create taken", "create a/b", "create b rule=nonsense",
                              "use", "use \"taken", "use taken create=perhaps"}) {
    Socket client(daemon_);
    ASSERT_THAT(client.ask(failure), StartsWith("ERR "));
    for (const char* request : {"wipe", "load block", "tick", "status", "fork copy"})
      EXPECT_THAT(client.ask(request), HasSubstr("is in no universe")) << failure << request;
    EXPECT_THAT(client.ask("list"), StartsWith("OK"));
    client.ask("use taken");
    EXPECT_THAT(client.ask("wipe"), StartsWith("OK"));
  }
}

TEST_F(Choice, AfterAFailedForkOrADropNothingIsChanged) {
  for (const std::string requests :
       {"ping\nfork taken\n", "create brief\ndrop brief\n", "ping\nfork x generation=9\n"}) {
    Socket client(daemon_);
    client.send(requests);
    client.reply();
    client.reply();
    for (const char* request : {"wipe", "reap 1 0", "tick", "run", "settle"})
      EXPECT_THAT(client.ask(request), HasSubstr("may only read \"main\"")) << requests << request;
    EXPECT_EQ(field(client.ask("status"), "universe"), "main");
  }
}

TEST_F(Choice, ATransactionThatFailsToChooseLeavesNoUniverse) {
  Socket client(daemon_);
  for (const char* request : {"multi", "use taken", "frobnicate", "exec"}) client.ask(request);
  EXPECT_THAT(client.ask("wipe"), HasSubstr("is in no universe"));
}

TEST_F(Choice, UseCanCreate) {
  Socket client(daemon_);
  EXPECT_EQ(field(client.ask("use new create=true"), "universe"), "new");
  client.ask("sow 0 0");
  EXPECT_EQ(field(client.ask("use new create=true"), "population"), "1");
}

TEST_F(Choice, EachCommandOfAPipelineMayNameItsUniverse) {
  Socket client(daemon_);
  client.ask("create own");
  client.send("sow 0 0\nsow 1 1 universe=taken\nsow UNIVERSE=taken 2 2\nsow 0 0 universe=none\n");
  for (const char* population : {"1", "1", "2"})
    EXPECT_EQ(field(client.reply(), "population"), population);
  EXPECT_THAT(client.reply(), StartsWith("ERR unknown: there is no universe \"none\""));
  EXPECT_EQ(field(client.ask("status"), "universe"), "own");
  EXPECT_EQ(population_of("taken"), "2");
}

TEST_F(Choice, ARedisConnectionGetsMainOnlyWhileThereIsNoOther) {
  Socket client(daemon_);
  EXPECT_THAT(last_reply(client, {"wipe"}), HasSubstr("add universe=NAME"));
  witness_.ask("drop taken");
  EXPECT_EQ(last_reply(client, {"cells"}), "*5\r");
}

TEST_F(Choice, AClientsNameFixesItsUniverse) {
  for (const char* naming : {"client setname universe=later", "hello 2 setname universe=later"}) {
    Socket client(daemon_);
    ASSERT_THAT(client.ask(naming), StartsWith("OK"));
    client.ask("use later create=true");
    EXPECT_THAT(client.ask("use main"), StartsWith("ERR busy: this client's name keeps it in"));
    EXPECT_THAT(client.ask("wipe"), HasSubstr("is in no universe"));
    client.ask("use later");
    EXPECT_THAT(last_reply(client, {"toggle", "0", "0"}), StartsWith("*8"));
  }
  EXPECT_EQ(field(witness_.ask("status universe=later"), "revision"), "2");
}

}  // namespace
}  // namespace lifed::test
