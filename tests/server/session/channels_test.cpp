#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/daemon.hpp"
#include "tests/support/reference.hpp"

namespace lifed::test {
namespace {

std::vector<Point> points_in(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == ',' || c == ';'; }, ' ');
  std::istringstream numbers(text);
  std::vector<Point> points;
  for (Point point; numbers >> point.x >> point.y;) points.push_back(point);
  return points;
}

/// Rebuilds a board from `changes:main`.
class Mirror {
 public:
  explicit Mirror(const Daemon& daemon) : socket_(daemon) { socket_.ask("subscribe changes:main"); }

  /// Reads until it has the commit that `client` sees, and compares the cells.
  void expect_to_catch_up(Socket& client) {
    const std::string status = client.ask("status");
    for (bool caught_up = false; !caught_up;) {
      const std::string message = socket_.line();
      apply(message);
      caught_up = field(message, "more") == "0" &&
                  field(message, "generation") == field(status, "generation") &&
                  field(message, "revision") == field(status, "revision");
    }
    const std::string listed = client.ask("cells") + '\n';
    const auto truth = points_in(listed.substr(listed.find('\n')));
    EXPECT_EQ(cells_, Cells(truth.begin(), truth.end()));
  }

  int whole_boards = 0;

 private:
  void apply(const std::string& message) {
    if (field(message, "full") == "1") {
      cells_.clear();
      ++whole_boards;
    }
    for (const Point cell : points_in(field(message, "reap"))) ASSERT_EQ(cells_.erase(cell), 1);
    for (const Point cell : points_in(field(message, "sow")))
      ASSERT_TRUE(cells_.insert(cell).second);
  }

  Socket socket_;
  Cells cells_;
};

TEST(Changes, RebuildTheBoardForASubscriberThatJoinsLate) {
  const Daemon daemon;
  Socket client(daemon);
  client.ask("soup 0 0 500 300 seed=1");
  Mirror mirror(daemon);
  for (const char* request : {"tick", "tick 70", "wipe 0 0 99 99", "load acorn", "tick 333"}) {
    client.ask(request);
    client.ask("crash universes/main/universe");
    mirror.expect_to_catch_up(client);
  }
  EXPECT_EQ(mirror.whole_boards, 1);
  client.ask("rule B3/S23:T999,999");
  mirror.expect_to_catch_up(client);
}

TEST(Changes, SendTheWholeBoardToASubscriberThatFellBehind) {
  const Daemon daemon;
  Socket client(daemon);
  client.ask("rule B34/S34:T200,200");
  client.ask("soup 0 0 200 200 seed=1");
  Mirror mirror(daemon);
  for (int i = 0; i < 2600; ++i) client.ask("tick");
  mirror.expect_to_catch_up(client);
  EXPECT_GT(mirror.whole_boards, 1);
}

TEST(Ticks, SayWhenTheUniverseIsDropped) {
  const Daemon daemon;
  Socket client(daemon);
  Socket listener(daemon);
  client.ask("create brief");
  listener.ask("subscribe ticks:brief");
  client.ask("drop brief");
  EXPECT_EQ(listener.line(), "channel=ticks:brief generation=0 population=0 ended=1");
}

TEST(Ticks, ReachAListenerWhoseInputHasEnded) {
  const Daemon daemon;
  Socket listener(daemon);
  listener.send("subscribe ticks:main\n");
  listener.close_sending();
  EXPECT_EQ(listener.line(), "OK channels=1");
  Socket client(daemon);
  client.ask("load glider");
  client.ask("tick");
  EXPECT_EQ(listener.line(), "channel=ticks:main generation=1 population=5");
}

}  // namespace
}  // namespace lifed::test
