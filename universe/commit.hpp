#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "life/base/refusal.hpp"
#include "life/engines/engine.hpp"

// The values that pass between a universe and its clients: its commits, the requests that it takes,
// and their outcomes.

namespace lifed {

/// A request to keep ticking with no client attached.
struct Run {
  /// The time from one step to the next. Zero means flat out.
  std::chrono::milliseconds interval{};
  /// The generations in each step. The default is 1, or with no interval whatever is fastest.
  std::optional<Count> step;
  std::optional<Count> until;  ///< The generation at which the run ends.
};

/// A moment in a universe's history, as a user names it. A revision alone means the last generation
/// of that revision. A generation alone means the last revision at that generation.
struct When {
  std::optional<uint64_t> revision;
  std::optional<Count> generation;
};

/// A snapshot of a universe between rounds. It is immutable once committed, and a restarted actor
/// rebuilds its state from the last one.
struct Commit {
  World world;
  EnginePtr engine;
  uint64_t revision = 0;  ///< Rises with each edit, and not with ticks.
  std::optional<Run> run{};
  std::shared_ptr<const Notes> notes{};  ///< The notes of the pattern last loaded. May be null.
  /// A running total of the seconds that it would take to replay the commits. It decides when a
  /// checkpoint is due.
  double work = 0;
  uint64_t serial = 0;  ///< Rises with every commit of any universe of the host.
  bool ended = false;   ///< The universe has been closed, and `world` is blank.

  size_t bytes() const { return engine->bytes(world); }
};
using CommitPtr = std::shared_ptr<const Commit>;

/// A request to change a universe's cells, rule or engine.
struct Edit {
  Effect effect{};
  /// If set, this is called to get the effect, and `effect` is ignored. It parses a pattern, which
  /// may take long, and throws a refusal if it cannot.
  std::function<Effect(const World& world, const Budget& budget)> read{};
  std::string_view command = "edit";  ///< What the edit is called if it becomes a job.
};

/// A request to advance by an exact number of generations.
struct Tick {
  Count generations;
  /// Asks for `Outcome::before`. Keeping that commit costs its memory for the whole tick.
  bool keep_before = false;
  /// If set, the tick goes to this generation, and `generations` is ignored.
  std::optional<Count> until{};
};

/// A request to stop the run, and any ticks that are under way or waiting.
struct Pause {};

/// A request to replace the last commit outright, without journalling it. It is only for a universe
/// that clients cannot reach, such as one that is loading.
struct Restore {
  Commit commit;
};

/// Identifies a client's transaction. 0 is for requests that are in none.
using Transaction = uint64_t;

/// A request to keep the universe for one transaction, until `UniverseState::end_hold`. Meanwhile
/// others' edits and ticks wait. It is answered when the edits and the round before it are done.
struct Hold {};

using Request = std::variant<Edit, Tick, Run, Pause, Restore, Hold>;

/// The result of an edit, or of one of its strokes. A stroke is one `sow`, `reap` or `toggle`.
struct EditResult {
  /// Set if this stroke was refused. The others may still succeed.
  std::optional<Refusal> refusal{};
  Change change{};
  uint64_t revision = 0;
};

/// The result of a request.
struct Outcome {
  std::optional<Refusal> refusal{};
  /// The commit after the request. It can be null only after a refusal. A tick that stopped early
  /// has both a refusal and this commit.
  CommitPtr after{};
  CommitPtr before{};                 ///< The commit that a tick with `keep_before` started from.
  std::vector<EditResult> results{};  ///< For an edit: one result, or one for each stroke.
};

/// Receives a request's outcome. It is called exactly once, on any thread.
using Done = std::function<void(Outcome)>;

/// A request, with the callback for its outcome.
struct Submission {
  Request request;
  Done done;
  Transaction transaction = 0;
};

/// A request's outcome that has not yet been passed to the request's callback.
struct PendingReply {
  Done done;
  Outcome outcome;

  void send() && { done(std::move(outcome)); }
};

/// Reports the end of an operation, with the refusal if it failed. It is called exactly once, on
/// any thread.
using Finished = std::function<void(std::optional<Refusal> failure)>;

}  // namespace lifed
