#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "formats/pattern.hpp"
#include "life/engine.hpp"
#include "life/refusal.hpp"

// What a universe is, and what can be asked of it.

namespace lifed {

/// Ticking with no client attached.
struct Run {
  std::chrono::milliseconds interval{};  ///< From one step to the next.
  std::optional<Count> step;             ///< By default 1, or with no interval whatever is fastest.
  std::optional<Count> until;
};

/// A universe between rounds. It never changes, and every actor can be rebuilt from it.
struct Commit {
  World world;
  EnginePtr engine;
  uint64_t revision = 0;
  std::optional<Run> run{};
  std::shared_ptr<const Notes> notes{};  ///< Of the pattern last loaded; may be null.
  uint64_t serial = 0;                   ///< Rises with every commit of the process.
  bool last = false;                     ///< The universe has ended, and `world` is blank.

  size_t bytes() const { return engine->bytes(world); }
};
using CommitPtr = std::shared_ptr<const Commit>;

/// A world after an edit, and how many cells differ from before.
struct Revised {
  World world;
  Count changed = 0;
  std::shared_ptr<const Notes> notes{};  ///< Null keeps those that there are.
};

struct Edit {
  /// Throws a refusal, or returns the new world.
  std::function<Revised(const World& world, const Budget& budget)> apply;
  /// It may take more than a millisecond, so it gets a thread of its own.
  bool slow = false;
  /// The engine from now on, if it is to change.
  EnginePtr engine{};
};

struct Tick {
  Count generations;
  bool keep_before = false;  ///< Holding the first world costs its memory for the whole tick.
};

/// Stops a run, and any ticks under way or waiting.
struct Pause {};

using Request = std::variant<Edit, Tick, Run, Pause>;

struct Outcome {
  std::optional<Refusal> refusal{};
  CommitPtr
      after{};  ///< Null only after a refusal, and set even then for a tick that stopped early.
  CommitPtr before{};  ///< For a tick with `keep_before`.
  Count changed = 0;
};

/// Called exactly once, on any thread.
using Done = std::function<void(Outcome)>;

struct Job {
  Request request;
  Done done;
};

}  // namespace lifed
