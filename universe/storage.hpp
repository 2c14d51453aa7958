#pragma once

#include <expected>

#include "universe/commit.hpp"

// What universes need from a place that keeps them. The daemon's is in actors/persistence/. A host
// that keeps nothing has neither of these classes.

namespace lifed {

class UniverseState;
using UniversePtr = std::shared_ptr<UniverseState>;

/// How a universe's generation is to be saved.
enum class Durability {
  grouped,  ///< In one transaction with whatever other writes are waiting.
  synced,   ///< The same, and safe from a power cut.
  /// On the caller's thread if the store is idle, since to wake another takes longer than to write.
  prompt,
};

/// One line of a universe's history.
struct HistoryEntry {
  uint64_t revision;
  Count generation;
  std::string edit;
};

/// The stored side of one universe. Any thread may use it.
class Journal {
 public:
  /// Commits an edit unless it has failed to be written. Returns the commit, or null.
  using CommitWritten = std::function<CommitPtr(std::optional<Refusal> failure)>;
  /// Writes an edit that leads to `next`, safely from a power cut, and then calls `written`.
  using Append = std::function<void(const Commit& next, CommitWritten written)>;

  virtual ~Journal() = default;

  /// Why writes are failing just now.
  virtual std::optional<Refusal> failure() const = 0;
  /// Encodes an edit that leads from `last` to `next`, and adds its cost to `next.work`. It may
  /// take long, and throws a refusal if it cannot.
  virtual Append prepare(const Commit& last, const Effect& effect, Commit& next,
                         const Budget& budget) = 0;
  /// Saves how far the universe has got, which is at least as far as `commit`.
  virtual void save_head(UniversePtr universe, CommitPtr commit, Durability durability,
                         Finished saved) = 0;
  /// Lets a commit's cells be recomputed from history, if they are where they could be lost.
  virtual void add_recovery(Commit& commit, bool is_loading) const = 0;
  /// The oldest moment, and then the latest edits. It blocks.
  virtual std::vector<HistoryEntry> history(size_t most_edits) const = 0;
};

struct DroppedUniverse {
  std::string name;
  uint64_t revision;
  uint64_t bytes;
};

/// The stored side of a host's set of universes. Any thread may use it.
class Storage {
 public:
  template <class Value>
  using Answer = std::function<void(std::expected<Value, Refusal>)>;

  virtual ~Storage() = default;

  /// For a new universe. `source` is null unless it is a fork.
  virtual std::shared_ptr<Journal> make_journal(const UniverseState* source) = 0;
  /// Stores a new universe as it is.
  virtual void add(const UniversePtr& universe, Finished stored) = 0;
  /// Takes a new universe to a past moment of `source`, and stores it.
  virtual void add_from_past(const UniversePtr& universe, const UniversePtr& source, When when,
                             Finished stored) = 0;
  /// Answers whether the universe is kept for `undrop`.
  virtual void drop(const UniversePtr& universe, bool forever, Answer<bool> dropped) = 0;
  /// Gives a new universe the records that were last dropped as `name`. If `found` is given no
  /// failure, the universe is then loaded.
  virtual void undrop(const UniversePtr& universe, const std::string& name, Finished found) = 0;
  virtual void list_dropped(Answer<std::vector<DroppedUniverse>> listed) = 0;
};

}  // namespace lifed
