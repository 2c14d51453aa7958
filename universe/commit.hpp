#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "life/base/refusal.hpp"
#include "life/engines/engine.hpp"

// What a universe is, and what can be asked of it.

namespace lifed {

/// Ticking with no client attached.
struct Run {
  std::chrono::milliseconds interval{};  ///< From one step to the next.
  std::optional<Count> step;             ///< By default 1, or with no interval whatever is fastest.
  std::optional<Count> until;
};

/// A moment as a user names it. With only a revision it is that revision's last generation, and
/// with only a generation the last revision that it had.
struct When {
  std::optional<uint64_t> revision;
  std::optional<Count> generation;
};

/// A universe between rounds. It never changes, and every actor can be rebuilt from it.
struct Commit {
  World world;
  EnginePtr engine;
  uint64_t revision = 0;
  std::optional<Run> run{};
  std::shared_ptr<const Notes> notes{};  ///< Of the pattern last loaded; may be null.
  double work = 0;      ///< Rises by the seconds that it would take to replay each commit.
  uint64_t serial = 0;  ///< Rises with every commit of the process.
  bool ended = false;   ///< The universe is no more, and `world` is blank.

  size_t bytes() const { return engine->bytes(world); }
};
using CommitPtr = std::shared_ptr<const Commit>;

struct Edit {
  Effect effect{};
  /// In place of `effect`: reads it from a pattern, or throws a refusal.
  std::function<Effect(const World& world, const Budget& budget)> read{};
};

struct Tick {
  Count generations;
  bool keep_before = false;  ///< Holding the first world costs its memory for the whole tick.
  /// If set, the tick goes to this generation, in place of going `generations` further.
  std::optional<Count> until{};
};

/// Stops a run, and any ticks under way or waiting.
struct Pause {};

/// For a universe that is loading: be this.
struct Restore {
  Commit commit;
};

using Request = std::variant<Edit, Tick, Run, Pause, Restore>;

/// What became of an edit, or of one of its strokes.
struct EditResult {
  std::optional<Refusal> refusal{};  ///< Of this stroke alone.
  Change change{};
  uint64_t revision = 0;
};

struct Outcome {
  std::optional<Refusal> refusal{};
  /// Null only after a refusal, and set even then for a tick that stopped early.
  CommitPtr after{};
  CommitPtr before{};  ///< For a tick with `keep_before`.
  std::vector<EditResult> results{};
};

/// Called exactly once, on any thread.
using Done = std::function<void(Outcome)>;

struct Job {
  Request request;
  Done done;
};

/// A job's outcome, with the callback that is still to be given it.
struct PendingReply {
  Done done;
  Outcome outcome;

  void send() && { done(std::move(outcome)); }
};

/// Called exactly once, on any thread, when a change has been made, or with why it has not.
using Finished = std::function<void(std::optional<Refusal> failure)>;

}  // namespace lifed
