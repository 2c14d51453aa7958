// The core's commands and ticks, with no actors, sockets or store.

#include "local/local_host.hpp"

#include <gmock/gmock.h>

#include "life/views/digest.hpp"
#include "tests/support/reference.hpp"

namespace lifed::test {
namespace {

Count number_in(const Reply& reply, std::string_view key) {
  if (const auto* refusal = std::get_if<Refusal>(&reply)) throw Refusal(*refusal);
  const auto& record = std::get<Record>(reply);
  return std::get<Count>(std::ranges::find(record, key, &Field::key)->value);
}

class OnThreads : public testing::TestWithParam<int> {
 protected:
  OnThreads() { host_.call({"create", "main"}); }

  Cells cells() const { return cells_of(host_.find("main")->last()->world.flat()); }

  LocalHost host_{GetParam()};
};

TEST_P(OnThreads, EveryEngineMatchesTheReference) {
  for (const std::string& engine : engine_names()) {
    host_.call({"wipe"});
    host_.call({"engine", engine});
    // Soups in four regions give a round several patches.
    for (const char* corner : {"-250", "200"})
      host_.call({"soup", corner, corner, "48", "48", "seed=5"});
    const Cells start = cells();
    const Reply reply = host_.call({"tick", "70"});
    EXPECT_EQ(number_in(reply, "population"), cells().size());
    EXPECT_EQ(cells(), reference_step(start, {}, 70)) << engine;
  }
}

TEST_P(OnThreads, HashLifesThreadsShareATableThatFillsAndIsCollected) {
  LocalHost tight(GetParam(), size_t{24} << 20);
  std::vector<uint64_t> digests;
  for (const char* engine : {"hashlife", "tiles"}) {
    tight.call({"create", engine, std::string("engine=") + engine});
    tight.call({"soup", "100", "100", "250", "250", "seed=2"});
    ASSERT_EQ(number_in(tight.call({"tick", "1024"}), "generation"), 1024);
    digests.push_back(digest(tight.find(engine)->last()->world, {}));
  }
  EXPECT_EQ(digests.front(), digests.back());
}

TEST_P(OnThreads, ARunGoesOnBetweenCalls) {
  host_.call({"load", "glider"});
  host_.call({"run", "interval=1", "step=4", "until=20"});
  host_.run_until([&] { return !host_.find("main")->last()->run; });
  EXPECT_EQ(number_in(host_.call({"status"}), "generation"), 20);
}

TEST_P(OnThreads, UniversesAnalysisAndRefusalsAreAsInTheDaemon) {
  EXPECT_EQ(number_in(host_.call({"sow", "0", "0", "1", "0", "2", "0"}), "changed"), 3);
  host_.call({"fork", "copy"});
  host_.call({"load", "r-pentomino"});
  EXPECT_EQ(number_in(host_.call({"settle"}), "lifespan"), 1103);
  EXPECT_EQ(std::get<List>(host_.call({"census", "universe=main"})).text, "xp2_7 1\n");
  host_.call({"drop", "copy"});
  EXPECT_EQ(host_.universe_count(), 1);
  for (const Words& words : {Words{"wipe"}, Words{"crash", "store"}, Words{}})
    EXPECT_EQ(std::get<Refusal>(host_.call(words)).code(), Code::unknown);
  EXPECT_EQ(std::get<Refusal>(host_.call({"history", "universe=main"})).code(), Code::range);
}

INSTANTIATE_TEST_SUITE_P(LocalHost, OnThreads, testing::Values(1, 2, 6));

}  // namespace
}  // namespace lifed::test
