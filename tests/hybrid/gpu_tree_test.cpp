// The gpu actor and the hybrid engine, through the daemon, beside one that has only the CPU.

#include <gmock/gmock.h>

#include <format>

#include "hybrid/placement.hpp"
#include "tests/support/captured_log.hpp"
#include "tests/support/daemon.hpp"
#include "tests/support/emulator.hpp"
#include "tests/support/reference.hpp"

namespace lifed::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Use = GpuOptions::Use;

constexpr size_t kAmple = size_t{1} << 30;

class GpuTree : public testing::Test {
 protected:
  void start(Use use, Profile profile = {1e13, kAmple}) {
    start({use, [faults = faults_] { return open_emulator(faults); }, profile});
  }

  void start(const GpuOptions& gpu) {
    daemon_.emplace(Server::Options{.threads = 2, .gpu = gpu});
    client_.emplace(*daemon_);
    for (Socket* client : {&*client_, &cpu_client_})
      client->ask("create " + std::to_string(started_) + " engine=tiles");
    ++started_;
  }

  /// Sends a request to both daemons, which must agree.
  void both(const std::string& request) {
    const auto without_device = [](std::string reply) {
      if (const size_t at = reply.find("device=cuda"); at != std::string::npos)
        reply.replace(at + 7, 4, "cpu");
      return reply;
    };
    const std::string expected = cpu_client_.ask(request);
    ASSERT_THAT(expected, StartsWith("OK")) << request;
    ASSERT_EQ(without_device(client_->ask(request)), expected) << request;
  }

  void soup(const std::string& rule, const std::string& area) {
    both("wipe");
    both("rule " + rule);
    both("soup " + area + " seed=1");
  }

  void compare() {
    both("status");
    both("hash");
  }

  std::string device() { return field(client_->ask("status"), "device"); }

  void agree_on_every_grid() {
    Dice dice(1);
    for (const auto& [rule, area] : std::vector<std::pair<std::string, std::string>>{
             {"B3/S23:T513,460", "0 0 513 460"},
             {"B36/S23:P901,70", "-450 -35 901 70"},
             {"B34/S34:T5,3", "0 0 5 3"},
             {"B3/S23:T0,40", "-300 0 600 40"},
             {"B34/S34:P50,0", "-25 -200 50 400"},
             {"B34/S34", "-200 -200 400 400"},
             {"B3/S23", "1000000000000 -220 900 440"},
             {"B34/S34:T3000,3000", "1100 1100 390 390"},
             {"B34/S34:P3000,3000", "-1500 1100 400 400"},
         }) {
      SCOPED_TRACE(rule);
      soup(rule, area);
      for (int i = 0; i < 4; ++i) {
        both("tick " + std::to_string(dice.between(1, 90)));
        ASSERT_EQ(device(), "cuda");
        compare();
        both("show -30 -30 60 60");
        both("alive 0 0");
      }
      both("toggle 0 0");
      both("tick 3 diff=true");
      compare();
    }
  }

  std::shared_ptr<Faults> faults_ = std::make_shared<Faults>();
  int started_ = 0;
  Daemon cpu_;
  Socket cpu_client_{cpu_};
  std::optional<Daemon> daemon_;
  std::optional<Socket> client_;
};

TEST_F(GpuTree, AgreesWithTheCpuOnEveryGrid) {
  start(Use::always);
  agree_on_every_grid();
}

TEST_F(GpuTree, AgreesWithTheCpuOnARealGpu) {
  try {
    start(GpuOptions{Use::always});
  } catch (const std::runtime_error& error) {
    if (!std::string_view(error.what()).starts_with("cannot use the GPU: the GPU differs")) {
      GTEST_SKIP() << error.what();
    }
    throw;
  }
  agree_on_every_grid();
}

TEST_F(GpuTree, CellsStayOnTheDeviceUntilTheyAreRead) {
  start(Use::automatic);
  soup("B3/S23:T1024,1024", "0 0 1024 1024");
  both("tick 256");
  ASSERT_EQ(device(), "cuda");
  faults_->bytes_moved = 0;
  for (int i = 0; i < 5; ++i) both("tick 8");
  both("status");
  EXPECT_LT(faults_->bytes_moved, 1024);
  both("hash");
  EXPECT_GE(faults_->bytes_moved, 1024 * 1024 / 8);
  EXPECT_EQ(device(), "cuda");
  both("wipe");
  EXPECT_EQ(device(), "cpu");
}

TEST_F(GpuTree, AutoLeavesToTheCpuWhatIsFasterThere) {
  start(Use::automatic);
  both("load acorn");
  both("tick 3000");
  EXPECT_EQ(device(), "cpu");
  soup("B3/S23:T1024,1024", "0 0 1024 1024");
  both("tick");
  EXPECT_EQ(device(), "cpu");
}

TEST_F(GpuTree, AutoNeverUsesADeviceThatIsSlower) {
  start(Use::automatic, {1e9, kAmple});
  soup("B3/S23:T1024,1024", "0 0 1024 1024");
  faults_->passes = 0;
  both("tick 256");
  EXPECT_EQ(faults_->passes, 0);
}

TEST_F(GpuTree, SparseRegionsStayOnTheCpu) {
  start(Use::always);
  soup("B3/S23", "0 0 600 600");
  both("paste acorn 1000000 1000000");
  both("tick 100");
  EXPECT_LT(faults_->bytes_in_use, 2 * limits::kMebibyte);
  compare();
}

TEST_F(GpuTree, ABoardLargerThanTheDeviceStillRuns) {
  // The device claims more than it turns out to have, as when another program shares it.
  faults_->memory = 400'000;
  start(Use::always, {1e13, 4'000'000});
  soup("B3/S23:T2000,2000", "0 0 2000 2000");
  both("tick 70");
  EXPECT_EQ(device(), "cuda");
  compare();
}

TEST_F(GpuTree, SnapshotsChangeNothing) {
  start(Use::always, {5e6, kAmple});
  soup("B3/S23:T500,500", "0 0 500 500");
  faults_->bytes_moved = 0;
  both("tick 200");
  EXPECT_GT(faults_->bytes_moved, 5 * 500 * 500 / 8);
  compare();
}

TEST_F(GpuTree, CrashingTheActorLosesNoGeneration) {
  start(Use::always);
  soup("B3/S23", "0 0 500 500");
  for (const char* path : {"gpu", "universes/0/cells/0,-1", "gpu", "universes/0", "gpu"}) {
    both("tick 70");
    ASSERT_EQ(client_->ask(std::string("crash ") + path), "OK");
    compare();
  }
  both("tick 70");
  EXPECT_EQ(device(), "cuda");
  compare();
}

TEST_F(GpuTree, AnErrorInAnyCallLosesNoGeneration) {
  for (int call = 0; call < 100; call += 7) {
    start(Use::always);
    soup("B3/S23", "-200 -200 400 400");
    faults_->failing_call = faults_->calls + call;
    both("tick 40");
    compare();
    both("tick 40");
    compare();
    ASSERT_GT(faults_->calls, faults_->failing_call) << call;
  }
}

TEST_F(GpuTree, ADeviceThatKeepsFailingIsLeftAlone) {
  start(Use::always);
  soup("B3/S23:T300,300", "0 0 300 300");
  for (int errors = 1; errors <= 3; ++errors) {
    faults_->failing_call = faults_->calls + 5;
    while (!client_->ask("tree").contains("gpu restarts=" + std::to_string(errors))) both("tick 9");
    client_->ask("crash universes/0/registry");
    while (errors < 3 && device() != "cuda") both("tick");
  }
  both("tick 50");
  EXPECT_EQ(device(), "cpu");
  compare();
}

TEST_F(GpuTree, AfterAStickyErrorTheDeviceIsNeverOpenedAgain) {
  const CapturedLog log;
  start(Use::always);
  soup("B3/S23:T300,300", "0 0 300 300");
  both("tick 9");
  ASSERT_EQ(device(), "cuda");
  faults_->sticky = true;
  faults_->failing_call = faults_->calls + 2;
  both("tick 50");
  // The supervisor may be restarting the actor, and then there is none to crash.
  while (client_->ask("crash gpu") != "OK") {
  }
  both("tick 50");
  EXPECT_EQ(device(), "cpu");
  compare();
  daemon_.reset();
  EXPECT_EQ(faults_->openings, 1);
  EXPECT_THAT(log.text(), HasSubstr("on the CPU until lifed is restarted: injected sticky fault"));
}

TEST_F(GpuTree, AStickyErrorWhileOpeningIsFinalToo) {
  faults_->sticky = true;
  faults_->failing_call = 3;
  start(Use::automatic);
  ASSERT_EQ(client_->ask("crash gpu"), "OK");
  EXPECT_EQ(faults_->openings, 1);
}

TEST(GpuPlacement, ASmallAreaIsNotPromisedThePeakRate) {
  const Profile profile{.cells_a_second = 1e12, .bytes = kAmple, .warps = 1056};
  const auto rate = [&](int64_t regions) {
    const int64_t side = regions * kRegionSide;
    const GpuArea gpu_area(Board(parse_rule(std::format("B3/S23:T{0},{0}", side))).grid(),
                           Box::at(0, 0, regions, regions));
    constexpr double kGenerations = 1e6;
    return kGenerations * gpu_area.cells() / device_time(gpu_area, profile, kGenerations);
  };
  EXPECT_GT(rate(150), 0.85 * profile.cells_a_second);
  EXPECT_LT(rate(18), 0.5 * profile.cells_a_second);
}

TEST_F(GpuTree, ADeviceThatFailsItsTrialIsNotTrusted) {
  faults_->wrong_results = true;
  EXPECT_THAT([this] { start(Use::always); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("differs from the CPU")));
  start(Use::automatic);
  soup("B3/S23:T1024,1024", "0 0 1024 1024");
  both("tick 256");
  EXPECT_EQ(device(), "cpu");
  compare();
}

TEST_F(GpuTree, OnDemandOpensTheDeviceOnlyForALongJob) {
  start(Use::on_demand);
  soup("B3/S23:T1024,1024", "0 0 1024 1024");
  both("tick 64");
  EXPECT_EQ(faults_->calls, 0);
  client_->ask("rule B34/S34:T16384,16384");
  client_->ask("soup 0 0 16384 16384");
  client_->ask("run");
  while (faults_->calls == 0) client_->ask("ping");
}

TEST_F(GpuTree, ASubscriberFollowsCellsThatAreOnTheDevice) {
  start(Use::always);
  both("sow 0 1 1 1 2 1");
  both("tick");
  Socket listener(*daemon_);
  listener.ask("subscribe changes:0");
  EXPECT_THAT(listener.line(), HasSubstr("full=1 more=0 reap= sow=1,0;1,1;1,2"));
  both("tick");
  EXPECT_THAT(listener.line(), HasSubstr("full=0 more=0 reap=1,0;1,2 sow=0,1;2,1"));
}

}  // namespace
}  // namespace lifed::test
