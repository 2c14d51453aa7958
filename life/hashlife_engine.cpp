#include "life/hashlife_engine.hpp"

#include <fmt/format.h>

#include <mutex>

#include "life/limits.hpp"
#include "life/refusal.hpp"
#include "life/stopwatch.hpp"
#include "life/tree_builder.hpp"

namespace lifed {

/// What an engine's rounds share. A step from an abandoned round may still be in its last slice.
struct HashLifeEngine::Workshop {
  std::shared_ptr<TableMemory> memory;
  std::mutex mutex;
  std::optional<HashLife> table;
  uint64_t user = 0;  ///< The step whose pattern is loaded.
  uint64_t steps = 0;
  /// Steps are at most 2^`power` generations. Longer ones are more efficient, but commit less
  /// often.
  int power = 0;
  double last_step_time = 0;
};

namespace {

using Workshop = HashLifeEngine::Workshop;

constexpr int kFirstPower = 5;
constexpr int kHighestPower = limits::kTreeLevels - 8;
constexpr double kSliceTime = 1e-3;
/// Saving walks the whole pattern, so a round lasts at least this, and well over the time to save.
constexpr double kRoundTime = 20e-3;
constexpr double kRoundTimeForEachByte = 100e-9;
constexpr double kLongStepTime = 0.5;

class HashStep final : public Step {
 public:
  HashStep(std::shared_ptr<Workshop> workshop, World from, Count wanted,
           HashLifeEngine::Deadline deadline)
      : shop_(std::move(workshop)),
        world_(std::move(from)),
        wanted_(std::move(wanted)),
        deadline_(std::move(deadline)) {}

  bool resume() override {
    const std::scoped_lock lock(shop_->mutex);
    try {
      if (number_ == 0 || shop_->user != number_) begin();
      const Stopwatch slice;
      while (work()) {
        if (slice.seconds() > kSliceTime) return false;
      }
      if (gone_ > 0) world_ = world_of(shop_->table->save());
    } catch (const Refusal& refusal) {
      refusal_ = refusal;
    }
    return true;
  }

  const World& outcome() const {
    if (refusal_) throw Refusal(*refusal_);
    return world_;
  }

 private:
  void begin() {
    if (msb(wanted_) > kHighestPower) {
      throw Refusal(Code::limit,
                    fmt::format("HashLife goes at most 2^{} generations at once", kHighestPower));
    }
    shop_->user = number_ = ++shop_->steps;
    if (!shop_->table || shop_->table->rule() != world_.rule())
      shop_->table.emplace(world_.rule(), shop_->memory);
    if (world_.board() != nullptr || shop_->power == 0)
      shop_->power = std::min(std::max(shop_->power, kFirstPower), 10);
    const QuadtreePtr tree = as_tree(world_, {shop_->memory->total});
    round_time_ = kRoundTime + kRoundTimeForEachByte * static_cast<double>(tree->bytes());
    shop_->table->load(tree);
    gone_ = 0;
  }

  /// Returns false when the round is over.
  bool work() {
    const int power = std::min(shop_->power, static_cast<int>(msb(wanted_ - gone_)));
    const Count after = gone_ + (Count(1) << power);
    if (deadline_ && deadline_(round_.seconds(), after)) return false;
    switch (shop_->table->step(power)) {
      case HashLife::Progress::unfinished: return true;
      case HashLife::Progress::collected:
        // A step that fills the table from empty will never fit.
        if (std::exchange(collected_, true)) {
          if (power == 0) refuse_for_memory(shop_->memory->total);
          shop_->power = power - 1;
        }
        shortened_ = true;
        return true;
      default:
        gone_ = after;
        finish_step(power);
        return gone_ < wanted_ && round_.seconds() < round_time_;
    }
  }

  void finish_step(int power) {
    const double time = std::exchange(step_, {}).seconds();
    const bool cheap = time < kLongStepTime || time < 1.3 * shop_->last_step_time;
    // Steps that start at a multiple of their length find more results that are known.
    const bool aligned = !bit_test(shop_->table->generations_gone(), power);
    if (power == shop_->power && cheap && aligned && !shortened_) ++shop_->power;
    if (power == shop_->power && time > 8 * kLongStepTime && power > 0) --shop_->power;
    shop_->last_step_time = time < kLongStepTime ? time : 0;
    collected_ = false;
  }

  std::shared_ptr<Workshop> shop_;
  World world_;
  Count wanted_;
  HashLifeEngine::Deadline deadline_;
  std::optional<Refusal> refusal_;
  uint64_t number_ = 0;
  Count gone_;
  Stopwatch round_;
  Stopwatch step_;
  double round_time_ = 0;
  bool collected_ = false;
  bool shortened_ = false;
};

class HashRound final : public Round {
 public:
  explicit HashRound(std::function<std::unique_ptr<Step>()> start) : start_(std::move(start)) {}

  std::span<const Point> patches() const override { return {&kOnlyPatch, 1}; }
  std::unique_ptr<Step> start(size_t /*index*/) const override { return start_(); }
  World reduce(std::span<const std::shared_ptr<Step>> steps) const override {
    return static_cast<const HashStep&>(*steps.front()).outcome();
  }

 private:
  std::function<std::unique_ptr<Step>()> start_;
};

}  // namespace

HashLifeEngine::HashLifeEngine(std::shared_ptr<TableMemory> memory)
    : workshop_(std::make_shared<Workshop>()) {
  workshop_->memory = std::move(memory);
}

World HashLifeEngine::adopt(const World& world, const Budget& budget) const {
  if (world.grid() != Grid()) {
    throw Refusal(Code::rule,
                  fmt::format("hashlife needs the unbounded plane, not {}; use engine auto",
                              to_string(world.rule())));
  }
  return world.as<Quadtree>() ? world : world.flat(budget);
}

std::unique_ptr<Round> HashLifeEngine::plan(const World& world, const Count& wanted,
                                            Deadline deadline) const {
  if (world.population() == 0)
    return make_instant_round(Board(world.rule(), world.generation() + wanted));
  return std::make_unique<HashRound>(
      [workshop = workshop_, world, wanted, deadline = std::move(deadline)] {
        return std::make_unique<HashStep>(workshop, world, wanted, deadline);
      });
}

Turnover HashLifeEngine::turnover(const World& before, const World& after) const {
  Turnover patches;
  const bool had = before.population() != 0;
  if (had != (after.population() != 0)) (had ? patches.reap : patches.sow).push_back(kOnlyPatch);
  return patches;
}

}  // namespace lifed
