#include "life/engines/engine.hpp"

#include "life/base/refusal.hpp"
#include "life/base/wait.hpp"

namespace lifed {
namespace {

class InstantRound final : public Round {
 public:
  explicit InstantRound(World next) : next_(std::move(next)) {}

  std::span<const Point> patches() const override { return {}; }
  std::unique_ptr<Step> start(size_t /*index*/) const override { return nullptr; }
  World reduce(std::span<const std::shared_ptr<Step>> /*steps*/) const override { return next_; }

 private:
  World next_;
};

/// Runs a step until it finishes or has to wait. Returns a future that is ready when the step can
/// go on, or an invalid future if the step has finished.
std::future<void> work_until_blocked(Step& step, const Budget& budget) {
  while (!step.resume()) {
    budget.check(0);
    const auto ready = std::make_shared<std::promise<void>>();
    std::future<void> can_resume = ready->get_future();
    step.await([ready] { ready->set_value(); });
    if (!is_ready(can_resume)) return can_resume;
  }
  return {};
}

/// Runs all the steps to their ends. Every step is started before any is waited for, so that waits
/// for a device or for other machines overlap.
void finish(std::span<const std::shared_ptr<Step>> steps, const Budget& budget) {
  std::vector<std::future<void>> waits;
  waits.reserve(steps.size());
  for (const auto& step : steps) waits.push_back(work_until_blocked(*step, budget));
  for (size_t i = 0; i < steps.size(); ++i) {
    for (; waits[i].valid(); waits[i] = work_until_blocked(*steps[i], budget)) waits[i].wait();
  }
}

}  // namespace

std::unique_ptr<Round> make_instant_round(World next) {
  return std::make_unique<InstantRound>(std::move(next));
}

ReapAndSowLists bands_to_reap_and_sow(size_t before, size_t after) {
  ReapAndSowLists bands;
  for (size_t band = std::min(before, after); band < std::max(before, after); ++band)
    (before > after ? bands.reap : bands.sow).push_back({0, static_cast<int64_t>(band)});
  return bands;
}

World advance(const Engine& engine, World world, const Count& generations, const Budget& budget) {
  const Count goal = world.generation() + generations;
  while (world.generation() < goal) {
    const auto round = engine.plan(world, goal - world.generation());
    std::vector<std::shared_ptr<Step>> steps;
    for (size_t i = 0; i < round->patches().size(); ++i) steps.push_back(round->start(i));
    finish(steps, budget);
    world = round->reduce(steps);
    budget.check(world.bytes());
  }
  return world;
}

void refuse_past_the_end() {
  throw Refusal(Code::range, "the pattern has reached the end of 64-bit addresses");
}

}  // namespace lifed
