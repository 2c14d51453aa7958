#include "universe/tick_queue.hpp"

#include <gtest/gtest.h>

namespace lifed {
namespace {

using namespace std::chrono_literals;

CommitPtr running(int generation, Run run) {
  return std::make_shared<Commit>(Commit{Board({}, generation), nullptr, 0, std::move(run)});
}

const Agenda::Time kStart = Agenda::Time() + 1h;

TEST(Agenda, ARunKeepsItsBeatButDoesNotCatchUp) {
  Agenda agenda;
  const CommitPtr last = running(0, {100ms, 5, {}});
  EXPECT_EQ(agenda.wanted(last, kStart), 5);
  agenda.advance(3);
  EXPECT_EQ(agenda.wanted(last, kStart + 1ms), 2);
  agenda.advance(2);
  EXPECT_EQ(agenda.wanted(last, kStart + 99ms), 0);
  EXPECT_EQ(agenda.wanted(last, kStart + 130ms), 5);
  EXPECT_EQ(agenda.due(), kStart + 200ms);
  agenda.advance(5);
  EXPECT_EQ(agenda.wanted(last, kStart + 1s), 5);
  EXPECT_EQ(agenda.due(), kStart + 1100ms);
}

TEST(Agenda, ARunStopsExactlyAtItsEnd) {
  Agenda agenda;
  EXPECT_EQ(agenda.wanted(running(8, {0ms, 5, 10}), kStart), 2);
  EXPECT_EQ(agenda.wanted(running(10, {0ms, 5, 10}), kStart), 0);
}

}  // namespace
}  // namespace lifed
