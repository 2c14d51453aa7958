#pragma once

#include <gmock/gmock.h>

#include <csignal>
#include <list>

#include "tests/support/process.hpp"
#include "tests/support/script.hpp"
#include "tests/support/shell.hpp"

namespace lifed::test {

/// A daemon and its workers as real processes on loopback, beside a daemon that has no workers.
class Cluster : public testing::Test {
 protected:
  void start(const std::string& options = "--spread-above 100K") {
    client_.reset();
    daemon_.reset();
    daemon_.emplace(
        fmt::format(
            "serve --port 0 --data data --device cpu --checkpoint 0.2 --cluster 127.0.0.1:{} {}",
            cluster_port_, options),
        "cd " + folder_.path().string());
    cluster_port_ = daemon_->await_port("workers can join at");
    client_.emplace(port_ = daemon_->await_port());
  }
  Process& launch(const std::string& options = "") {
    return workers_.emplace_back(
        fmt::format("worker --join 127.0.0.1:{} --threads 1 {}", cluster_port_, options),
        "cd " + folder_.path().string());
  }
  Process& join(const std::string& options = "") {
    Process& worker = launch(options);
    worker.await("joined as");
    return worker;
  }

  std::string ask(const std::string& request) { return client_->ask(request); }
  /// Both daemons must give the same reply.
  void agree(const std::string& request) {
    ASSERT_EQ(ask(request), model_.ask(request)) << request;
  }
  void both(const std::string& request) {
    ASSERT_THAT(ask(request), testing::StartsWith("OK")) << request;
    model_.ask(request);
  }
  void await_shards(int count) const {
    const auto last = fmt::format("universes/main/cells/1,{} ", count - 1);
    const auto next = fmt::format("universes/main/cells/1,{} ", count);
    for (Socket other(port_);;) {
      const std::string tree = other.ask("tree");
      if (tree.contains(last) && !tree.contains(next)) return;
    }
  }
  /// Does `mischief` in the middle of a run, which must go on to the model's cells.
  void during_a_run(const std::function<void()>& mischief) {
    Socket other(port_);
    const auto generation = [&] { return std::stoll(field(other.ask("status"), "generation")); };
    const auto await_progress = [&] {
      for (const int64_t seen = generation(); generation() < seen + 20;) {
      }
    };
    ask("run interval=2 step=5");
    await_progress();
    mischief();
    await_progress();
    const int64_t reached = std::stoll(field(ask("pause"), "generation"));
    model_.ask(
        fmt::format("tick {}", reached - std::stoll(field(model_.ask("status"), "generation"))));
    agree("hash");
  }

  Sandbox folder_;
  uint16_t cluster_port_ = 0;
  uint16_t port_ = 0;
  std::optional<Process> daemon_;
  std::optional<Socket> client_;
  std::list<Process> workers_;
  Daemon alone_;
  Socket model_{alone_};
};

}  // namespace lifed::test
