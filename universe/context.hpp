#pragma once

#include <atomic>

#include "life/engines/registry.hpp"
#include "universe/commit.hpp"

namespace lifed {

/// What all universes of a host share. The host sets it up before it makes the first universe.
struct SharedContext {
  /// Hears of every commit, on the thread that made it, with no lock held. A universe's commits
  /// come in order, except that one may come late when the universe is closed or its driver is
  /// replaced. `Commit::serial` tells such a one.
  using CommitListener = std::function<void(const std::string& universe, const CommitPtr&)>;
  enum class Severity { info, warning };

  /// `stored` says whether checkpoints are written, which hold a board once more.
  SharedContext(int threads, size_t memory, bool stored);
  SharedContext(const SharedContext&) = delete;
  SharedContext& operator=(const SharedContext&) = delete;

  EnginePtr make_engine(std::string_view name) const { return lifed::make_engine(name, engines); }

  /// The memory that the boards of all universes may take together.
  size_t all_boards() const { return memory / copies; }
  /// How large one board may be, given that it now takes `own_bytes`.
  size_t allowance(size_t own_bytes) const;

  const size_t memory;
  /// How many times a board may be held at once: twice while it steps, and perhaps once more.
  const size_t copies;
  EngineResources engines;
  CommitListener on_commit{};
  std::function<void(Severity, const std::string&)> log = [](Severity, const std::string&) {};

  std::atomic<size_t> board_bytes = 0;
  std::atomic<uint64_t> serial = 0;     ///< Of the latest commit of any universe.
  std::atomic<double> generations = 0;  ///< Stepped by all universes together.
};

}  // namespace lifed
