#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "life/board/effect.hpp"
#include "life/board/scan.hpp"
#include "life/board/world.hpp"

// The interface between engines, which know how to advance cells, and the actors that run them. An
// engine plans a `Round`, the round gives a `Step` for each of its patches, and the finished steps
// are reduced to the next `World`.

namespace lifed {

/// The position of the patch in a round that has only one.
inline constexpr Point kOnlyPatch{0, 0};

/// One patch's share of a round. A finished step holds the patch's answer, for `Round::reduce`.
class Step {
 public:
  virtual ~Step() = default;
  /// Works for about a millisecond at most. Returns true when there is no more to do.
  virtual bool resume() = 0;
  /// Calls `ready`, on any thread, when `resume` is next worth calling.
  virtual void await(std::function<void()> ready) { std::exchange(ready, nullptr)(); }
};

/// A plan for advancing a world by some generations, with a step for each patch that is awake. A
/// round never changes, so its steps can run on any threads, and a lost step can be started again.
class Round {
 public:
  virtual ~Round() = default;
  /// The positions of the patches that are awake, in reading order. There may be none.
  virtual std::span<const Point> patches() const = 0;
  /// Makes the step for `patches()[index]`. The round must outlive the step.
  virtual std::unique_ptr<Step> start(size_t index) const = 0;
  /// Reduces the finished steps, in the order of their patches, to the next world.
  virtual World reduce(std::span<const std::shared_ptr<Step>> steps) const = 0;
};

/// A way to cut a board into patches and to advance them. It knows nothing of who runs the steps.
class Engine {
 public:
  virtual ~Engine() = default;
  /// The name of the engine that steps this world. Under `auto`, it depends on the world.
  virtual std::string_view name(const World& world) const = 0;
  /// The name by which a user selects this engine, such as `auto`.
  virtual std::string_view setting() const { return name(World()); }
  /// Converts a world to a cell storage that this engine can step. It is called for any world that
  /// did not come from this engine's rounds, as after an edit. Throws a refusal if the engine
  /// cannot step the world.
  virtual World adopt(const World& world, const Budget& budget) const { return world.flat(budget); }
  /// Applies an edit to one of this engine's worlds.
  virtual Revised apply(const Effect& effect, const World& world, const Budget& budget) const {
    return apply_effect(effect, world, budget);
  }
  /// Throws a refusal if this engine cannot take the world.
  virtual void admit(const World& /*world*/) const {}
  /// The memory that the world takes, including what this engine's patches add.
  virtual size_t bytes(const World& world) const { return world.bytes(); }
  /// Whether the engine wants a round even though no generations are due, in order to move the
  /// cells to or from workers.
  virtual bool wants_to_relocate(const World& /*world*/) const { return false; }
  /// Plans a round of at most `wanted` generations. A round that only moves or converts the cells
  /// advances by none.
  virtual std::unique_ptr<Round> plan(const World& world, const Count& wanted) const = 0;
  /// Lists the patches that end and the patches that begin when `after` replaces `before`. Every
  /// patch of a round must have been sown, or the round never ends. `before` is an empty world at
  /// the start and after a crash, so an empty world must have no patches.
  virtual ReapAndSowLists patches_to_reap_and_sow(const World& before,
                                                  const World& after) const = 0;
};

using EnginePtr = std::shared_ptr<const Engine>;

/// Implements `patches_to_reap_and_sow` for patches at (0, 0), (0, 1) and so on, given how many
/// there are before and after.
ReapAndSowLists bands_to_reap_and_sow(size_t before, size_t after);

/// Makes a round that has no patches, and whose result is `next`.
std::unique_ptr<Round> make_instant_round(World next);

/// Runs an engine's rounds on this thread, with no actors.
World advance(const Engine& engine, World world, const Count& generations,
              const Budget& budget = {});

/// Throws the `range` refusal for a generation whose cells would not all have 64-bit addresses.
[[noreturn]] void refuse_past_the_end();

}  // namespace lifed
