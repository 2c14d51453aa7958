// One call of a Redis library runs once, however long it takes.

#include <gmock/gmock.h>

#include "server/protocol/parser.hpp"
#include "server/protocol/progress.hpp"
#include "tests/support/daemon.hpp"

namespace lifed::test {
namespace {

using testing::HasSubstr;

/// The long call is an endless tick, which another client ends with `pause`.
class LongCalls : public testing::Test {
 protected:
  LongCalls() {
    other_.ask("engine tiles");
    other_.ask("load glider");
  }

  /// A connection that has introduced itself as a library does.
  std::unique_ptr<Socket> connect(const std::string& library, const std::vector<Words>& calls) {
    auto client = std::make_unique<Socket>(daemon_);
    std::string requests =
        encode_request({"hello", "3"}) + encode_request({"client", "setinfo", "lib-name", library});
    for (const Words& call : calls) requests += encode_request(call);
    client->send(requests);
    while (client->line() != "+OK\r") {
    }
    return client;
  }

  void await_ticking() {
    while (field(other_.ask("status"), "generation") == "0") {
    }
  }
  /// Reads up to a line that has `text`, and returns all that it read.
  static std::string read_until(Socket& client, const std::string& text) {
    std::string all;
    while (!all.contains(text)) all += client.line() + '\n';
    return all;
  }

  Daemon daemon_;
  Socket other_{daemon_};
};

TEST_F(LongCalls, AResendGetsTheReplyOfTheFirstTry) {
  const std::vector<Words> calls{{"toggle", "99", "0"}, {"toggle", "0", "99"}, {"tick", "1e15"}};
  auto client = connect("redis-py", calls);
  await_ticking();
  // Each try is given up after its first sign of progress, and sent again whole.
  for (int i = 0; i < 2; ++i) {
    client = nullptr;
    client = connect("redis-py", calls);
    read_until(*client, "seconds=");
  }
  const std::string paused = other_.ask("pause");
  EXPECT_EQ(field(paused, "revision"), "4");
  EXPECT_THAT(read_until(*client, "-ERR paused"),
              testing::ContainsRegex("revision\r\n:3\r\n.*revision\r\n:4\r\n.*generation=" +
                                     field(paused, "generation") + '\r'));
  EXPECT_EQ(other_.ask("status"), paused);
}

TEST_F(LongCalls, IoredisResendsOnlyWhatHadNoReply) {
  auto client =
      connect("ioredis", {{"toggle", "99", "0"}, {"tick", "1e15"}, {"toggle", "0", "99"}});
  read_until(*client, ":3\r");
  await_ticking();
  client = nullptr;
  client = connect("ioredis", {{"tick", "1e15"}, {"toggle", "0", "99"}, {"echo", "after"}});
  read_until(*client, "seconds=");
  other_.ask("pause");
  EXPECT_THAT(read_until(*client, "after"), HasSubstr("revision\r\n:4\r\n"));
  EXPECT_EQ(field(other_.ask("status"), "revision"), "4");
}

TEST_F(LongCalls, ATransactionIsOneCallAndHasNoPushInsideItsReply) {
  const std::vector<Words> calls{{"multi"}, {"toggle", "99", "0"}, {"tick", "1e15"}, {"exec"}};
  auto client = connect("redis-py", calls);
  EXPECT_THAT(read_until(*client, "seconds="), testing::Not(HasSubstr("*2")));
  client = nullptr;
  client = connect("redis-py", calls);
  read_until(*client, "seconds=");
  EXPECT_EQ(field(other_.ask("pause"), "revision"), "3");
  const std::string replies = read_until(*client, "-ERR paused");
  EXPECT_THAT(replies.substr(replies.find("*2\r\n%4")), testing::Not(HasSubstr("progress")));
}

TEST_F(LongCalls, TheSameCallFromAClientThatIsStillThereRunsAgain) {
  const std::vector<Words> calls{{"toggle", "99", "0"}, {"tick", "1e15"}};
  const auto first = connect("redis-py", calls);
  await_ticking();
  const auto second = connect("redis-py", calls);
  EXPECT_THAT(read_until(*second, "seconds="), HasSubstr("revision\r\n:4\r\n"));
}

TEST_F(LongCalls, IntegersThatADoubleWouldRoundAreSentAsText) {
  other_.ask("wipe");
  const auto client = connect("node-redis", {{"tick", "9e15"}, {"tick"}, {"echo", "end"}});
  EXPECT_THAT(
      read_until(*client, "end\r"),
      testing::AllOf(HasSubstr("\n:9000000000000000\r"), HasSubstr("\n$16\r\n9000000000000001\r")));
}

TEST(ProgressPushes, ADaysWaitIsOnlyAHundredPushes) {
  ProgressPushes pushes;
  std::string sent;
  EXPECT_EQ(pushes.next(), "");
  for (int second = 0; second < 86'400; ++second) {
    const std::string bytes = pushes.next();
    ASSERT_NE(bytes, "");
    sent += bytes;
  }
  EXPECT_EQ(std::ranges::count(sent, '>'), 101);
  EXPECT_THAT(sent + pushes.end_push(), testing::EndsWith("...\r\n"));
  EXPECT_EQ(pushes.end_push(), "");
}

}  // namespace
}  // namespace lifed::test
