// Each limit, just past its value, in a daemon whose memory and processor time are capped.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <deque>

#include "server/protocol/parser.hpp"
#include "tests/support/daemon.hpp"
#include "tests/support/process.hpp"
#include "tests/support/shell.hpp"

namespace lifed::test {
namespace {

using testing::ContainsRegex;
using testing::StartsWith;

#ifdef __SANITIZE_ADDRESS__
// AddressSanitizer reserves terabytes.
constexpr const char* kCaps = "ulimit -t 300";
#else
constexpr const char* kCaps = "ulimit -t 30 -d 4000000";
#endif

std::string repeated(const std::string& text, size_t times) {
  std::string all;
  for (size_t i = 0; i < times; ++i) all += text;
  return all;
}

class Capped : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(Socket(port_).ask("ping"), "OK"); }
  std::string ask(const std::string& request) { return client_.ask(request); }

  Process daemon_{"serve --ephemeral --port 0 --device cpu --memory 3G --log-level error", kCaps};
  uint16_t port_ = daemon_.await_port();
  Socket client_{port_};
};

TEST_F(Capped, Values) {
  using namespace limits;
  std::string deep = "[M2]\\n*$\\n";
  for (int level = 4; level <= kTreeLevels + 1; ++level)
    deep += fmt::format("{} {} 0 0 0\\n", level, level - 3);
  for (const std::string& request : {
           std::string("sow 9223372036854775808 0"),
           fmt::format("rule B3/S23:T{},5", kGridSide + 1),
           fmt::format("load \"{}\"", deep),
           fmt::format("settle limit={}", kAnalysedGenerations + 1),
           std::string("rule 23/3/257"),
           "tick " + std::string(kCountDigits + 1, '1'),
           "soup 0 0 9 9 multiples=2" + repeated(",2", kSoupMultiples),
           fmt::format("run interval={}", kRunIntervalMs + 1),
           std::string("show 0 0 4096 4097"),
           "show alive=" + std::string(kGlyphBytes + 1, 'o'),
           fmt::format("view 0 0 {} 1", kViewSide + 1),
           std::string("soup 0 0 1000000 1000000"),
           std::string("load \"x=9,y=9\\n999999999999o!\""),
           "create " + std::string(kNameLength + 1, 'a'),
       }) {
    EXPECT_THAT(ask(request), ContainsRegex("^ERR (limit|range|rule|pattern|syntax: show)"))
        << request.substr(0, 60);
  }
  EXPECT_EQ(field(ask("status universe=main"), "revision"), "0");
}

TEST_F(Capped, Cells) {
  ask("soup 0 0 10000 1000 density=1");
  ask("sow -1 -1");
  EXPECT_THAT(ask("cells"), StartsWith("ERR limit: "));
  ask("wipe 1000 0 9000 1000");
  EXPECT_THAT(ask("engine cells"), StartsWith("ERR limit: "));
  ask("sow 50000 50000");
  EXPECT_THAT(ask("export format=cells"), StartsWith("ERR limit: "));
  ask("load glider");
  ask("engine hashlife");
  EXPECT_THAT(ask("tick 2^4089"), StartsWith("ERR limit: "));
  std::string far_apart = "sow";
  for (size_t i = 0; i <= limits::kListedRegions; ++i) far_apart += fmt::format(" {}000 0", i + 1);
  ask(far_apart);
  EXPECT_THAT(ask("regions"), StartsWith("ERR limit: "));
}

TEST_F(Capped, Requests) {
  const std::string mebibyte(limits::kMebibyte, 'x');
  for (size_t sent = 0; sent < limits::kRequestBytes; sent += mebibyte.size())
    client_.send(mebibyte);
  EXPECT_THAT(ask(""), StartsWith("ERR limit: "));
  EXPECT_THAT(Socket(port_).ask(fmt::format("*1\r\n${}\r", limits::kRequestBytes + 1)),
              StartsWith("-ERR limit: "));
  EXPECT_THAT(Socket(port_).ask(fmt::format("*{}\r", limits::kRequestWords + 1)),
              StartsWith("-ERR limit: "));
  Socket batcher(port_);
  batcher.ask("multi");
  for (size_t i = 1; i < limits::kRequestBytes / mebibyte.size(); ++i)
    ASSERT_EQ(batcher.ask("echo " + mebibyte), "OK");
  EXPECT_THAT(batcher.ask("echo " + mebibyte), StartsWith("ERR limit: "));
}

TEST_F(Capped, UniversesAndSubscriptions) {
  std::string channels;
  for (size_t i = 1; i < limits::kUniverses; ++i) {
    ASSERT_THAT(ask(fmt::format("create u{}", i)), StartsWith("OK"));
    if (i <= limits::kChannelsPerClient) channels += fmt::format(" ticks:u{}", i);
  }
  EXPECT_THAT(ask("create more"), StartsWith("ERR limit: "));
  EXPECT_THAT(ask("subscribe" + channels), StartsWith("OK"));
  EXPECT_THAT(ask("subscribe supervision"), StartsWith("ERR limit: "));
}

TEST_F(Capped, ClientsThatNeverReadOrNeverFinishDelayNobody) {
  ask("soup 0 0 2000 2000 seed=1");
  const Socket deaf(port_);
  // 12 GB of replies.
  deaf.send("subscribe changes:main\n" + repeated("show\n", 3000));
  const Socket slow(port_);
  for (int i = 0; i < 300; ++i) {
    slow.send("p");
    ASSERT_THAT(ask("tick"), StartsWith("OK"));
  }
  const std::string info = ask("info");
  EXPECT_LT(std::stoull(info.substr(info.find("used_memory:") + 12)), 1'000'000'000);
}

TEST(Descriptors, RunningOutDoesNotEndTheAcceptLoop) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer needs descriptors of its own to check a pointer";
#endif
  Process daemon("serve --ephemeral --port 0", "ulimit -n 40");
  const uint16_t port = daemon.await_port();
  std::deque<Socket> crowd;
  for (int i = 0; i < 60; ++i) crowd.emplace_back(port);
  daemon.await("cannot accept a connection");
  crowd.clear();
  EXPECT_EQ(Socket(port).ask("ping"), "OK");
}

}  // namespace
}  // namespace lifed::test
