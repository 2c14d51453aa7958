#pragma once

#include <expected>

#include "universe/commit.hpp"

// The interfaces through which universes are stored. The daemon implements them in
// actors/persistence/. A host that stores nothing has neither a `Storage` nor a `Journal`.

namespace lifed {

class UniverseState;
using UniversePtr = std::shared_ptr<UniverseState>;

/// How a universe's head (its revision, generation and run) is to be saved.
enum class Durability {
  grouped,  ///< In one transaction with whatever other writes are waiting.
  synced,   ///< Like `grouped`, and synced so that it survives a power cut.
  /// Not synced, and written on the caller's thread if the store is idle, since waking another
  /// thread takes longer than the write.
  prompt,
};

/// One line of a universe's history.
struct HistoryEntry {
  uint64_t revision;
  Count generation;
  std::string edit;
};

/// Stores one universe's edits and head, and reads its history. Any thread may use it.
class Journal {
 public:
  /// Is called when an edit's write has ended, and commits the edit unless the write failed.
  /// Returns the new commit, or null.
  using CommitWritten = std::function<CommitPtr(std::optional<Refusal> failure)>;
  /// Writes and syncs an edit that leads to `next`, and then calls `written`.
  using Append = std::function<void(const Commit& next, CommitWritten written)>;

  virtual ~Journal() = default;

  /// The reason why writes are failing at present, if they are.
  virtual std::optional<Refusal> failure() const = 0;
  /// Encodes an edit that leads from `last` to `next`, and returns the function that writes it.
  /// Adds the cost of replaying the edit to `next.work`. It may take long, and may throw a refusal.
  virtual Append prepare(const Commit& last, const Effect& effect, Commit& next,
                         const Budget& budget) = 0;
  /// Saves the universe's revision, generation and run, as of `commit` or a later commit.
  virtual void save_head(UniversePtr universe, CommitPtr commit, Durability durability,
                         Finished saved) = 0;
  /// If the commit's cells are somewhere that could lose them, such as on workers, gives its world
  /// a way to recompute them from history.
  virtual void add_recovery(Commit& commit, bool is_loading) const = 0;
  /// Returns the oldest moment that is kept, followed by the latest edits. It blocks.
  virtual std::vector<HistoryEntry> history(size_t most_edits) const = 0;
};

/// A dropped universe that `undrop` can bring back.
struct DroppedUniverse {
  std::string name;
  uint64_t revision;
  uint64_t bytes;
};

/// Adds, drops and undrops a host's universes in the store. Any thread may use it.
class Storage {
 public:
  template <class Value>
  using Answer = std::function<void(std::expected<Value, Refusal>)>;

  virtual ~Storage() = default;

  /// Makes the journal of a new universe. `source` is the universe that it is forked from, or null.
  virtual std::shared_ptr<Journal> make_journal(const UniverseState* source) = 0;
  /// Stores a new universe with the cells that it has.
  virtual void add(const UniversePtr& universe, Finished stored) = 0;
  /// Replays a past moment of `source` into a new universe, and stores the new universe.
  virtual void add_from_past(const UniversePtr& universe, const UniversePtr& source, When when,
                             Finished stored) = 0;
  /// Drops a universe from the store. The answer says whether it is kept for `undrop`.
  virtual void drop(const UniversePtr& universe, bool forever, Answer<bool> dropped) = 0;
  /// Gives a new universe the records of the one that was last dropped as `name`. If `found`
  /// reports no failure, the storage goes on to load the universe.
  virtual void undrop(const UniversePtr& universe, const std::string& name, Finished found) = 0;
  virtual void list_dropped(Answer<std::vector<DroppedUniverse>> listed) = 0;
};

}  // namespace lifed
