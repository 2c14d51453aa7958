#include <gmock/gmock.h>

#include "server/protocol/parser.hpp"
#include "tests/support/daemon.hpp"
#include "tests/support/shell.hpp"

namespace lifed::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Wire : public testing::Test {
 protected:
  void expect_resp(const Words& request, const std::string& reply) {
    client_.send(encode_request(request));
    EXPECT_EQ(client_.bytes(reply.size()), reply);
  }

  Sandbox::Result shell(const std::string& script) const {
    return Sandbox().run("port=" + std::to_string(daemon_.port()) + '\n' + script);
  }

  Daemon daemon_;
  Socket client_{daemon_};
};

TEST_F(Wire, PipelinedRequestsTakeEffectInOrder) {
  std::string requests;
  for (int i = 0; i < 3000; ++i)
    requests += "wipe\nsow 0 1 1 1\nsow 2 1\nsow x y\ntick\ntick 2\nalive 1 0\n";
  client_.send(requests);
  for (int i = 0; i < 3000; ++i) {
    ASSERT_EQ(field(client_.reply(), "population"), "0");
    ASSERT_EQ(field(client_.reply(), "population"), "2");
    ASSERT_EQ(field(client_.reply(), "revision"), std::to_string(3 * i + 3));
    ASSERT_THAT(client_.reply(), StartsWith("ERR syntax"));
    ASSERT_EQ(field(client_.reply(), "generation"), std::to_string(3 * i + 1));
    ASSERT_EQ(field(client_.reply(), "generation"), std::to_string(3 * i + 3));
    ASSERT_EQ(client_.reply(), "OK alive=1 neighbours=1");
  }
}

TEST_F(Wire, AClientThatHasClosedItsSendingSideStillHears) {
  client_.send("load r-pentomino\ntick 1103\nsow 1");
  client_.close_sending();
  client_.reply();
  EXPECT_EQ(client_.rest(),
            "OK generation=1103 population=116\n"
            "ERR syntax: the connection ended before the request had its line feed\n");
}

TEST_F(Wire, DisconnectingCancelsNothing) {
  Socket(daemon_).send("load acorn\ntick 5206\nsow 1e6 0\n");
  while (field(client_.ask("status"), "revision") != "2") {
  }
  EXPECT_EQ(field(client_.ask("status"), "population"), "634");
}

TEST_F(Wire, QuitAnswersAndTakesNoMore) {
  client_.send("quit\nsow 0 0\n");
  EXPECT_EQ(client_.rest(), "OK\n");
  EXPECT_EQ(field(Socket(daemon_).ask("status"), "population"), "0");
}

TEST_F(Wire, AnHttpRequestIsClosedUnansweredAndDoesNothing) {
  client_.send("POST / HTTP/1.1\r\nHost: localhost\r\n\r\nsow 0 0\r\n");
  EXPECT_EQ(client_.rest(), "");
  EXPECT_EQ(field(Socket(daemon_).ask("status"), "population"), "0");
}

TEST_F(Wire, ABrokenFrameIsAnsweredAndThenClosed) {
  client_.send("*1\r\n:5\r\nsow 0 0\n");
  EXPECT_EQ(client_.rest(), "-ERR syntax: RESP needs $ and a word's length here, not \":5\"\r\n");
}

TEST_F(Wire, RespHasATypeForEachKindOfReply) {
  expect_resp({"PING"}, "+PONG\r\n");
  expect_resp({"tick"}, "*4\r\n$10\r\ngeneration\r\n:1\r\n$10\r\npopulation\r\n:0\r\n");
  expect_resp({"tick", "a\r\nb"},
              "-ERR syntax: tick takes a number of generations, not \"a\\r\\nb\"\r\n");
  client_.ask("sow 3 4");
  expect_resp({"cells"}, "*1\r\n$3\r\n3 4\r\n");
  expect_resp({"show"}, "$2\r\nO\n\r\n");
  client_.send(encode_request({"HELLO", "3"}));
  EXPECT_EQ(client_.line(), "%5\r");
  while (client_.line() != "master\r") {
  }
  expect_resp(
      {"tick", "2^64"},
      "%2\r\n$10\r\ngeneration\r\n$20\r\n18446744073709551617\r\n$10\r\npopulation\r\n:0\r\n");
  expect_resp({"subscribe", "supervision"},
              ">3\r\n$9\r\nsubscribe\r\n$11\r\nsupervision\r\n:1\r\n");
}

TEST_F(Wire, AResp2SubscriberMayOnlyListen) {
  expect_resp({"subscribe", "ticks:main"}, "*3\r\n$9\r\nsubscribe\r\n$10\r\nticks:main\r\n:1\r\n");
  expect_resp({"ping"}, "*2\r\n$4\r\npong\r\n$0\r\n\r\n");
  client_.send(encode_request({"status"}));
  EXPECT_THAT(client_.line(), StartsWith("-ERR busy: "));
  expect_resp({"unsubscribe"}, "*3\r\n$11\r\nunsubscribe\r\n$10\r\nticks:main\r\n:0\r\n");
  expect_resp({"unsubscribe"}, "*3\r\n$11\r\nunsubscribe\r\n$-1\r\n:0\r\n");
}

TEST_F(Wire, RedisCliAndNcWorkUnchanged) {
  const auto result = shell(R"(
    redis-cli -p $port -x load < /usr/share/golly/Patterns/Life/Methuselahs/rabbits-relation-17423.rle >/dev/null
    redis-cli -3 -p $port tick 100 | head -1
    printf 'wipe\nsow 0 1 1 1 2 1\ncells\n' | redis-cli -p $port | tail -1
    printf 'tick\ntick\ntick\n' | sed 's/.*/*1\r\n$4\r\n&\r/' | redis-cli -p $port --pipe | tail -1
    echo 'tick 97' | nc -N 127.0.0.1 $port
  )");
  EXPECT_EQ(result.out,
            "generation 100\n2 1\nerrors: 0, replies: 3\nOK generation=200 population=3\n")
      << result.err;
}

TEST(Clients, OneTooManyIsToldSo) {
  const Daemon daemon({.most_clients = 1});
  Socket first(daemon);
  first.ask("ping");
  EXPECT_THAT(Socket(daemon).rest(), HasSubstr("ERR limit: "));
  EXPECT_EQ(first.ask("ping"), "OK");
}

}  // namespace
}  // namespace lifed::test
