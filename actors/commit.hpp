#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "life/editor.hpp"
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
  Board board;
  EnginePtr engine;
  uint64_t revision = 0;
  std::optional<Run> run{};
  uint64_t serial = 0;  ///< Rises with every commit of the process.
};
using CommitPtr = std::shared_ptr<const Commit>;

struct Edit {
  /// Throws a refusal, or returns the new board.
  std::function<Edited(const Board& board, size_t max_bytes)> apply;
  /// It may take more than a millisecond, so it gets a thread of its own.
  bool slow = false;
  /// The engine from now on, if it is to change.
  EnginePtr engine{};
};

struct Tick {
  Count generations;
  bool keep_before = false;  ///< Holding the first board costs its memory for the whole tick.
};

/// Stops a run, and any ticks under way or waiting.
struct Pause {};

using Request = std::variant<Edit, Tick, Run, Pause>;

struct Outcome {
  std::optional<Refusal> refusal{};
  CommitPtr
      after{};  ///< Null only after a refusal, and set even then for a tick that stopped early.
  CommitPtr before{};  ///< For a tick with `keep_before`.
  uint64_t changed = 0;
};

/// Called exactly once, on any thread.
using Done = std::function<void(Outcome)>;

struct Job {
  Request request;
  Done done;
};

}  // namespace lifed
