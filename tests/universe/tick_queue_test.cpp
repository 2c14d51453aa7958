#include "universe/tick_queue.hpp"

#include <gtest/gtest.h>

namespace lifed {
namespace {

using namespace std::chrono_literals;

CommitPtr running(int generation, Run run) {
  return std::make_shared<Commit>(Commit{Board({}, generation), nullptr, 0, std::move(run)});
}

const TickQueue::Time kStart = TickQueue::Time() + 1h;

TEST(TickQueue, ARunKeepsItsBeatButDoesNotCatchUp) {
  TickQueue tick_queue;
  const CommitPtr last = running(0, {100ms, 5, {}});
  EXPECT_EQ(tick_queue.wanted(last, kStart), 5);
  tick_queue.advance(3);
  EXPECT_EQ(tick_queue.wanted(last, kStart + 1ms), 2);
  tick_queue.advance(2);
  EXPECT_EQ(tick_queue.wanted(last, kStart + 99ms), 0);
  EXPECT_EQ(tick_queue.wanted(last, kStart + 130ms), 5);
  EXPECT_EQ(tick_queue.due(), kStart + 200ms);
  tick_queue.advance(5);
  EXPECT_EQ(tick_queue.wanted(last, kStart + 1s), 5);
  EXPECT_EQ(tick_queue.due(), kStart + 1100ms);
}

TEST(TickQueue, ARunStopsExactlyAtItsEnd) {
  TickQueue tick_queue;
  EXPECT_EQ(tick_queue.wanted(running(8, {0ms, 5, 10}), kStart), 2);
  EXPECT_EQ(tick_queue.wanted(running(10, {0ms, 5, 10}), kStart), 0);
}

}  // namespace
}  // namespace lifed
