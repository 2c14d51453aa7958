#pragma once

#include <gmock/gmock.h>

#include "tests/support/script.hpp"
#include "tests/support/shell.hpp"

namespace lifed::test {

/// A daemon with a store in the folder `data` of a sandbox, and one client.
class Stored : public testing::Test {
 protected:
  void SetUp() override { start(); }

  void stop() {
    client_.reset();
    daemon_.reset();
  }
  void start() {
    stop();
    client_.emplace(daemon_.emplace(options_));
  }
  std::string ask(const std::string& request) { return client_->ask(request); }
  std::string state() { return state_of(*client_); }
  /// The state and the history of a universe, or why it cannot be read.
  std::string whole(const std::string& name) {
    ask("use " + name);
    const std::string now = state();
    return now.starts_with("ERR") ? now : now + ask("history");
  }
  void ask_all(std::initializer_list<const char*> requests) {
    for (const char* request : requests)
      ASSERT_THAT(ask(request), testing::StartsWith("OK")) << request;
  }
  std::string sql(const std::string& statement) {
    const auto result =
        sandbox_.run("sqlite3 -cmd '.timeout 9000' data/lifed.db \"" + statement + '"');
    EXPECT_EQ(result.err, "");
    return result.out;
  }
  /// Ticks until the store has sealed this many more checkpoints.
  void await_checkpoints(int count) {
    const auto newest = [this] { return std::stoi(sql("SELECT max(number) FROM checkpoints")); };
    for (const int goal = newest() + count; newest() < goal;) ask("tick 64");
  }

  Sandbox sandbox_;
  Server::Options options_{.threads = 2, .store = store::Options{sandbox_.path() / "data"}};
  std::optional<Daemon> daemon_;
  std::optional<Socket> client_;
};

}  // namespace lifed::test
