#include <gmock/gmock.h>

#include <csignal>
#include <deque>

#include "tests/support/process.hpp"
#include "tests/support/script.hpp"
#include "tests/support/shell.hpp"

namespace lifed::test {
namespace {

using testing::StartsWith;

/// Sends random commands to a universe of its own, and those that are acknowledged to a twin in a
/// daemon that is never killed.
class Author {
 public:
  Author(int number, const Daemon& model)
      : name_(fmt::format("u{}", number)), dice_(number), twin_(model) {
    twin_.ask("create " + name_);
  }

  void create(Socket& client) const { client.ask("create " + name_); }

  void write_until_killed(uint16_t port) {
    Socket client(port);
    client.ask("use " + name_);
    for (;;) {
      ASSERT_THAT(client.ask(in_flight_ = random_command(dice_)), StartsWith("OK"));
      twin_.ask(std::exchange(in_flight_, ""));
    }
  }

  /// The command in flight has happened or not. Only a tick may have gone part of its way.
  void check(Socket& client) {
    client.ask("use " + name_);
    const std::string found = state_of(client);
    const std::string unsure = std::exchange(in_flight_, "");
    const auto generation = [](const std::string& state) {
      return std::stoll(field(state, "generation"));
    };
    if (unsure.starts_with("tick ")) {
      const int64_t gone = generation(found) - generation(state_of(twin_));
      ASSERT_THAT(gone, testing::AllOf(testing::Ge(0), testing::Le(std::stoll(unsure.substr(5)))));
      twin_.ask(fmt::format("tick {}", gone));
    } else if (found != state_of(twin_) && !unsure.empty()) {
      twin_.ask(unsure);
    }
    ASSERT_EQ(found, state_of(twin_)) << name_ << ", after " << unsure;
  }

 private:
  std::string name_;
  Dice dice_;
  Socket twin_;
  std::string in_flight_;
};

/// Pipelines blocks into a universe that runs, where it is a whole block or nothing that lasts.
struct Mason {
  void write_until_killed(uint16_t port) {
    Socket client(port);
    client.ask("use wall");
    for (;;) {
      std::string requests;
      for (int64_t i = laid; i < laid + kDepth; ++i) {
        requests += fmt::format("sow {0} {1} {2} {1} {0} {3} {2} {3}\n", i % 999 * 5, i / 999 * 5,
                                i % 999 * 5 + 1, i / 999 * 5 + 1);
      }
      client.send(requests);
      for (int i = 0; i < kDepth; ++i, ++laid) ASSERT_THAT(client.reply(), StartsWith("OK"));
    }
  }

  void check(Socket& client) {
    const std::string status = client.ask("use wall");
    const int64_t revision = std::stoll(field(status, "revision"));
    ASSERT_GE(revision, laid);
    ASSERT_EQ(field(status, "population"), std::to_string(4 * revision));
    ASSERT_EQ(field(status, "running"), "1");
    laid = revision;
  }

  static constexpr int kDepth = 20;
  int64_t laid = 0;
};

std::jthread until_killed(auto& writer, uint16_t port) {
  return std::jthread([&writer, port] {
    try {
      writer.write_until_killed(port);
    } catch (const std::runtime_error& ended) {
      SUCCEED() << ended.what();
    }
  });
}

/// LIFED_KILL_ROUNDS sets a longer run.
TEST(Kill9, LosesNoAcknowledgedCommandAndHalfAppliesNone) {
  const char* asked = std::getenv("LIFED_KILL_ROUNDS");
  const Sandbox folder;
  const std::string serve = fmt::format(
      "serve --port 0 --device cpu --checkpoint 0 --history 8M --data {}", folder.path().string());
  const Daemon model;
  Socket storm(model);
  std::deque<Author> authors;
  for (int i = 0; i < 3; ++i) authors.emplace_back(i, model);
  Mason mason;
  Dice dice(1);
  for (int round = 0; round <= (asked != nullptr ? std::stoi(asked) : 10); ++round) {
    SCOPED_TRACE(round);
    if (dice.one_in(3)) {
      const Process interrupted(serve);
      std::this_thread::sleep_for(std::chrono::microseconds(dice.between(0, 60'000)));
    }
    Process daemon(serve);
    const uint16_t port = daemon.await_port();
    Socket client(port);
    if (round == 0) {
      for (const Author& author : authors) author.create(client);
      for (const char* request : {"create wall", "run interval=1"}) client.ask(request);
      // Its checkpoints take several transactions.
      for (Socket* each : {&client, &storm}) {
        each->ask("create storm rule=B34/S34:T3500,3500");
        each->ask("soup 0 0 3500 3500 seed=1");
      }
      client.ask("run interval=5");
    }
    for (Author& author : authors) ASSERT_NO_FATAL_FAILURE(author.check(client));
    ASSERT_NO_FATAL_FAILURE(mason.check(client));
    client.ask("use storm");
    storm.ask(fmt::format("tick {}", std::stoll(field(client.ask("pause"), "generation")) -
                                         std::stoll(field(storm.ask("status"), "generation"))));
    ASSERT_EQ(state_of(client), state_of(storm));
    client.ask("run interval=5");

    std::vector<std::jthread> writers;
    writers.push_back(until_killed(mason, port));
    for (Author& author : authors) writers.push_back(until_killed(author, port));
    std::this_thread::sleep_for(std::chrono::microseconds(dice.between(0, 500'000)));
    daemon.signal(SIGKILL);
  }
  EXPECT_GT(mason.laid, 0);
  EXPECT_EQ(folder.run("sqlite3 lifed.db 'PRAGMA integrity_check'").out, "ok\n");
}

}  // namespace
}  // namespace lifed::test
