#pragma once

#include <atomic>
#include <mutex>

#include "store/history.hpp"
#include "universe/state.hpp"

namespace lifed {

/// The part of the store that no crash touches: the database, and the writes that the store actor
/// has not yet taken. Any thread may use it.
class StoreWriter : public std::enable_shared_from_this<StoreWriter> {
 public:
  using Work = std::function<void(store::Store&)>;

  /// A checkpoint that is ready to be sealed. Dropped before that, it leaves nothing behind.
  class StagedCheckpoint;
  using StagedPtr = std::shared_ptr<const StagedCheckpoint>;

  /// Throws if the folder cannot be used.
  explicit StoreWriter(store::Options options);

  const store::Options& options() const { return options_; }
  /// As the folder was opened.
  const std::vector<store::Store::Universe>& found() const { return found_; }
  store::Id new_id() { return next_id_++; }
  store::History history(store::Id universe) const;

  /// Why the last write failed, until one succeeds.
  std::optional<Refusal> failure() const;
  uint64_t commits() const { return commits_; }
  /// As of the last upkeep.
  size_t bytes() const { return bytes_; }

  void write(bool sync, Work work, Finished written);
  /// The same, but it blocks, and throws the refusal.
  void write_and_wait(bool sync, Work work);
  /// A synced write that changes nothing.
  void probe(Finished written = {}) { enqueue(probing(std::move(written))); }
  /// Writes how far a universe has got: at least to `commit`.
  void save_head(UniversePtr universe, CommitPtr commit, Durability durability, Finished written);
  /// Writes a commit's cells, between other writes. It blocks if there are over a mebibyte.
  StagedPtr stage(const Commit& commit, bool loaded, const Budget& budget);
  static void seal(store::Store& store, store::Id universe, const StagedCheckpoint& staged);

  /// Refuses what is waiting, and all writes from now on.
  void close();

  // For the store actor.

  /// `wake` is called when a write arrives and none was waiting.
  void attach(std::function<void()> wake);
  /// All in one transaction.
  void write_waiting();
  void measure();

 private:
  struct Task {
    Work work;
    bool sync;
    Finished written;
    UniversePtr universe{};
    CommitPtr commit{};
  };

  static Task probing(Finished written);
  void enqueue(Task task);
  /// Both need `store_mutex_`.
  void write_all(std::span<const Task> tasks);
  std::optional<Refusal> attempt(std::span<const Task> tasks);
  void set_failure(const std::optional<Refusal>& failure);

  const store::Options options_;
  std::mutex store_mutex_;
  store::Store store_;
  const std::vector<store::Store::Universe> found_;
  std::atomic<store::Id> next_id_;
  std::atomic<uint64_t> commits_ = 0;
  std::atomic<size_t> bytes_;

  mutable std::mutex mutex_;
  std::vector<Task> waiting_;
  std::function<void()> wake_;
  std::optional<Refusal> failure_;
  std::atomic<bool> closed_ = false;
};

store::Head head_of(const Commit& commit);

}  // namespace lifed
