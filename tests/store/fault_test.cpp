#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include "tests/store/faulty_disk.hpp"
#include "tests/support/script.hpp"

namespace lifed::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr int kForEver = 1'000'000;

Server::Options storing(const Sandbox& folder, const std::string& vfs = "") {
  return {.threads = 2, .store = store::Options{.folder = folder.path(), .vfs = vfs}};
}

std::string all_states(Socket& client) {
  std::string states;
  for (const char* name : {"main", "copy"})
    states += client.ask(std::string("use ") + name).starts_with("OK") ? state_of(client) : "none";
  return states;
}

/// Fails the disk after `good` operations, and cuts the power at the end. Returns false if nothing
/// failed.
bool survives(int good, int bad) {
  FaultyDisk disk;
  const Sandbox folder;
  const Sandbox after_the_cut;
  const Daemon daemon(storing(folder, FaultyDisk::kName));
  const Sandbox model_folder;
  const Daemon model(storing(model_folder));
  Socket client(daemon);
  Socket twin(model);
  disk.fail(good, bad);
  for (const char* request :
       {"sow 0 0 1 0 2 0", "load acorn", "soup 9 9 300 300 seed=1", "fork copy",
        "paste glider 50 50", "rule B36/S23", "drop copy", "toggle 3 3", "undrop copy"}) {
    const std::string reply = client.ask(request);
    // A refused edit must have changed nothing.
    if (!reply.starts_with("ERR storage: ")) {
      EXPECT_EQ(reply, twin.ask(request));
    }
    // A refused `fork`, or a `drop`, leaves the connection without a universe to edit.
    if (reply.starts_with("ERR") || reply == "OK") {
      client.ask("use main");
      twin.ask("use main");
    }
  }
  const std::string expected = all_states(twin);
  EXPECT_EQ(all_states(client), expected);
  disk.cut_power(after_the_cut);
  const Daemon rebooted(storing(after_the_cut));
  Socket later(rebooted);
  EXPECT_EQ(all_states(later), expected);
  return disk.failures() > 0;
}

class FailingDisk : public testing::TestWithParam<int> {};

TEST_P(FailingDisk, LosesNoAcknowledgedEditWhicheverOperationFails) {
  spdlog::set_level(spdlog::level::off);
  int good = 0;
  for (; survives(good, GetParam()); ++good) ASSERT_FALSE(HasFailure()) << good;
  EXPECT_GT(good, 50);
}

INSTANTIATE_TEST_SUITE_P(OnceAndForEver, FailingDisk, testing::Values(1, kForEver));

TEST(FullDisk, ReadsGoOnAndWritingResumes) {
  FaultyDisk disk;
  const Sandbox folder;
  const Daemon daemon(storing(folder, FaultyDisk::kName));
  Socket client(daemon);
  const std::string health = fmt::format("curl -s localhost:{}/healthz", daemon.http_port());
  client.ask("load glider");
  disk.fail(0, kForEver);
  EXPECT_EQ(
      client.ask("tick"),
      "ERR storage: it is done, but the store has failed: database or disk is full; generation=1");
  for (const char* request : {"wipe", "tick", "run", "create other"})
    EXPECT_THAT(client.ask(request), StartsWith("ERR storage: the store has failed"));
  EXPECT_THAT(client.ask("use main"), HasSubstr("generation=1 population=5 "));
  EXPECT_THAT(Sandbox().run(health).out, HasSubstr("disk is full"));
  disk.fail(0, 0);
  while (!client.ask("info").contains("store_failing:0")) {
  }
  EXPECT_EQ(client.ask("tick"), "OK generation=2 population=5");
  EXPECT_EQ(Sandbox().run(health).out, "ok\n");
}

TEST(PowerCut, LosesOnlyTicksSinceTheLastEdit) {
  FaultyDisk disk;
  const Sandbox folder;
  const Sandbox after_the_cut;
  const Daemon daemon(storing(folder, FaultyDisk::kName));
  Socket client(daemon);
  for (const char* request : {"load acorn", "tick 100", "sow 9 9", "tick 100"}) client.ask(request);
  disk.cut_power(after_the_cut);
  const Daemon rebooted(storing(after_the_cut));
  Socket later(rebooted);
  EXPECT_EQ(field(later.ask("tick 100"), "generation"), "200");
  EXPECT_EQ(state_of(later), state_of(client));
}

}  // namespace
}  // namespace lifed::test
