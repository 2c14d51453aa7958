#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "life/board/effect.hpp"
#include "life/board/scan.hpp"
#include "life/board/world.hpp"

namespace lifed {

/// The patch of an engine that has only one.
inline constexpr Point kOnlyPatch{0, 0};

/// One patch's share of a round. Once finished, it is the patch's answer.
class Step {
 public:
  virtual ~Step() = default;
  /// Works for about a millisecond at most. Returns true when there is no more to do.
  virtual bool resume() = 0;
  /// Calls `ready`, on any thread, when `resume` is next worth calling.
  virtual void await(std::function<void()> ready) { std::exchange(ready, nullptr)(); }
};

/// Some generations, planned as a step for each patch that is awake. A round never changes, so its
/// steps can run on any threads, and one that is lost can be started again.
class Round {
 public:
  virtual ~Round() = default;
  /// The positions of the patches that are awake, in reading order. There may be none.
  virtual std::span<const Point> patches() const = 0;
  /// The step for `patches()[index]`. The round must outlive it.
  virtual std::unique_ptr<Step> start(size_t index) const = 0;
  /// Reduces the finished steps, in the order of their patches, to the next world.
  virtual World reduce(std::span<const std::shared_ptr<Step>> steps) const = 0;
};

/// A way to cut a board into patches and to advance them. It knows nothing of who runs the steps.
class Engine {
 public:
  virtual ~Engine() = default;
  /// Of what steps this world.
  virtual std::string_view name(const World& world) const = 0;
  /// What a user calls this engine.
  virtual std::string_view setting() const { return name(World()); }
  /// Takes a world that did not come from this engine's rounds, as after any edit, and puts it in a
  /// form that suits it. Throws a refusal if there is none.
  virtual World adopt(const World& world, const Budget& budget) const { return world.flat(budget); }
  /// Applies an edit to one of this engine's worlds.
  virtual Revised apply(const Effect& effect, const World& world, const Budget& budget) const {
    return apply_effect(effect, world, budget);
  }
  /// Throws a refusal if this engine cannot take the world.
  virtual void admit(const World& /*world*/) const {}
  /// The memory that the world takes, with its patches.
  virtual size_t bytes(const World& world) const { return world.bytes(); }
  /// Whether it has a round to plan even if no generations are wanted.
  virtual bool wants_to_move(const World& /*world*/) const { return false; }
  /// Plans a round of at most `wanted` generations. One that only moves cells about has none.
  virtual std::unique_ptr<Round> plan(const World& world, const Count& wanted) const = 0;
  /// The patches that are reaped and sown when one world follows another.
  virtual ReapAndSowLists patches_to_reap_and_sow(const World& before,
                                                  const World& after) const = 0;
};

using EnginePtr = std::shared_ptr<const Engine>;

/// For patches that are numbered 0,0, 0,1 and so on.
ReapAndSowLists bands_to_reap_and_sow(size_t before, size_t after);

/// A round that needs no patch to do anything.
std::unique_ptr<Round> make_instant_round(World next);

/// Runs an engine's rounds on this thread, with no actors.
World advance(const Engine& engine, World world, const Count& generations,
              const Budget& budget = {});

/// Throws the `range` refusal for a generation whose cells would not all have 64-bit addresses.
[[noreturn]] void refuse_past_the_end();

}  // namespace lifed
