// Every kind of job at once, with crashes, cancels, drops, and workers that come and go. A hang
// fails by the test's time limit.

#include "tests/cluster/cluster_fixture.hpp"

namespace lifed::test {
namespace {

/// One client's universe, and the cells that the plain stepper says it has.
class CheckedUniverse {
 public:
  CheckedUniverse(uint16_t port, int seed)
      : name_(fmt::format("u{}", seed)), client_(port), dice_(seed) {
    client_.ask("create " + name_);
    // Small soups in many regions make a board that is large enough to spread, with few cells.
    std::string sow = "sow";
    for (int i = 0; i < 12; ++i) {
      for (const Point cell : dice_.soup({}, Box::at(i % 2 * 500, i * 250, 5, 5), 50)) {
        sow += fmt::format(" {} {}", cell.x, cell.y);
        cells_.insert(cell);
      }
    }
    while (!client_.ask(sow).starts_with("OK")) {
    }
  }

  void act() {
    switch (dice_.between(0, 5)) {
      case 0: return edit();
      case 1: client_.ask(dice_.pick({"identify limit=300", "census", "export format=mc"})); return;
      case 2:
        client_.ask(fmt::format("fork {}-past revision=1", name_));
        client_.ask(fmt::format("drop {}-past forever=true", name_));
        client_.ask("use " + name_);
        return;
      default: client_.ask(fmt::format("tick {}", dice_.between(1, 40)));
    }
  }

  void expect_the_right_cells() {
    catch_up();
    std::string expected = fmt::format("OK lines={}", cells_.size());
    for (const Point cell : cells_) expected += fmt::format("\n{} {}", cell.x, cell.y);
    EXPECT_EQ(client_.ask("cells"), expected) << name_;
  }

 private:
  /// A tick may have been stopped anywhere, so the model goes as far as the universe has.
  void catch_up() {
    const int now = std::stoi(field(client_.ask("status"), "generation"));
    cells_ = reference_step(cells_, {}, now - std::exchange(generation_, now));
  }

  void edit() {
    catch_up();
    const Point corner{dice_.between(0, 500), dice_.between(0, 3000)};
    if (!client_.ask(fmt::format("paste 3o! {} {}", corner.x, corner.y)).starts_with("OK")) return;
    for (int i = 0; i < 3; ++i) cells_.insert({corner.x + i, corner.y});
  }

  std::string name_;
  Socket client_;
  Dice dice_;
  Cells cells_;
  int generation_ = 0;
};

TEST_F(Cluster, JobsOfEveryKindSurviveCrashesCancelsAndLostWorkers) {
  start("--spread-above 4K --log-level warn");
  join();
  join();
  std::list<CheckedUniverse> universes;
  for (int seed = 0; seed < 6; ++seed) universes.emplace_back(port_, seed);
  std::vector<std::jthread> clients;
  for (CheckedUniverse& universe : universes) {
    clients.emplace_back([&universe](const std::stop_token& stop) {
      while (!stop.stop_requested()) universe.act();
    });
  }

  Dice dice(14);
  for (int i = 1; i <= 120; ++i) {
    const std::string name = fmt::format("u{}", dice.between(0, 5));
    const std::string jobs = ask("jobs");
    const std::string last_job = jobs.substr(jobs.rfind('\n') + 1);
    ask(dice.pick({"cancel " + last_job.substr(0, last_job.find(' ')), "pause universe=" + name,
                   fmt::format("crash universes/{}/{}", name, dice.pick({"universe", "cells"})),
                   "hash universe=" + name}));
    if (i % 30 != 0) continue;
    workers_.front().signal(i % 60 == 0 ? SIGTERM : SIGKILL);
    workers_.front().wait();
    workers_.pop_front();
    join();
  }
  clients.clear();
  for (CheckedUniverse& universe : universes) universe.expect_the_right_cells();
  daemon_->signal(SIGTERM);
  EXPECT_THROW(daemon_->await("stopping without waiting"), std::runtime_error);
  EXPECT_EQ(daemon_->wait(), 0);
}

TEST_F(Cluster, ASubscriberThatDoesNotReadKeepsNoWorkerFromLeaving) {
  start();
  Process& leaving = join();
  join();
  both("soup 0 0 1500 1500 seed=1");
  await_shards(2);
  Socket stalled(port_);
  stalled.send("subscribe changes:main\n");
  for (int i = 0; i < 5; ++i) agree("tick 3");
  leaving.signal(SIGTERM);
  EXPECT_THROW(leaving.await("no room for the shards"), std::runtime_error);
  EXPECT_EQ(leaving.wait(), 0);
  agree("hash");
}

}  // namespace
}  // namespace lifed::test
