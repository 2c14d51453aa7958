#pragma once

#include <atomic>
#include <mutex>

#include "store/history.hpp"
#include "universe/state.hpp"

namespace lifed {

/// Owns the database, and queues writes to it. It lives outside the store actor, so that a restart
/// of the actor loses no queued write. Any thread may use it.
class StoreWriter : public std::enable_shared_from_this<StoreWriter> {
 public:
  using Work = std::function<void(store::Store&)>;

  /// A checkpoint that is encoded and perhaps partly written, but does not count until it is
  /// sealed. If it is dropped unsealed, its pieces are deleted.
  class StagedCheckpoint;
  using StagedPtr = std::shared_ptr<const StagedCheckpoint>;

  /// Throws if the folder cannot be used.
  explicit StoreWriter(store::Options options);

  const store::Options& options() const { return options_; }
  /// The universes that the store held when it was opened.
  const std::vector<store::Store::Universe>& found() const { return found_; }
  store::Id new_id() { return next_id_++; }
  store::History history(store::Id universe) const;

  /// The reason why the last write failed. It is cleared when a write succeeds.
  std::optional<Refusal> failure() const;
  uint64_t commits() const { return commits_; }
  /// The size of the store, as of the last call to `measure`.
  size_t bytes() const { return bytes_; }

  /// Queues `work` to run in a transaction, which is synced if `sync` is set. `written` may be
  /// null; otherwise it is called when the transaction has been committed or has failed.
  void write(bool sync, Work work, Finished written);
  /// Like `write`, but blocks until the transaction has ended, and throws the refusal if it failed.
  void write_and_wait(bool sync, Work work);
  /// Queues a synced write that changes nothing, which shows whether the disk works.
  void probe(Finished written = {}) { enqueue(probing(std::move(written))); }
  /// Saves a universe's revision, generation and run, as of `commit` or a later commit.
  void save_head(UniversePtr universe, CommitPtr commit, Durability durability, Finished written);
  /// Encodes a commit's cells as a checkpoint. A large one is written a mebibyte at a time, between
  /// other writes, and the call blocks for those. `loaded` marks cells that a replay cannot
  /// recompute, as after a `load` or for a new universe.
  StagedPtr stage(const Commit& commit, bool loaded, const Budget& budget);
  /// Writes the rest of a staged checkpoint, and gives it to `universe`. Call it from a `Work`.
  static void seal(store::Store& store, store::Id universe, const StagedCheckpoint& staged);

  /// Refuses the writes that are waiting, and all later ones.
  void close();

  // For the store actor.

  /// Sets `wake`, which is called when a write arrives and none was waiting.
  void attach(std::function<void()> wake);
  /// Runs all waiting writes in one transaction.
  void write_waiting();
  /// Updates `bytes()`.
  void measure();

 private:
  struct Task {
    Work work;
    bool sync;
    Finished written;
    UniversePtr universe{};  ///< Set, with `commit`, if the task saves a head.
    CommitPtr commit{};
  };

  static Task probing(Finished written);
  void enqueue(Task task);
  /// The caller of `write_all` or `attempt` must hold `store_mutex_`.
  void write_all(std::span<const Task> tasks);
  std::optional<Refusal> attempt(std::span<const Task> tasks);
  void set_failure(const std::optional<Refusal>& failure);

  const store::Options options_;
  /// Guards the transactions and queries on `store_`. It is also held while the tasks' `written`
  /// callbacks run. Take it before `mutex_`.
  std::mutex store_mutex_;
  store::Store store_;
  const std::vector<store::Store::Universe> found_;
  std::atomic<store::Id> next_id_;
  std::atomic<uint64_t> commits_ = 0;
  std::atomic<size_t> bytes_;

  /// Guards `waiting_`, `wake_` and `failure_`, and writes to `closed_`.
  mutable std::mutex mutex_;
  std::vector<Task> waiting_;
  std::function<void()> wake_;
  std::optional<Refusal> failure_;
  std::atomic<bool> closed_ = false;
};

/// The part of a commit that the store keeps as a universe's head: its revision, generation and
/// run.
store::Head head_of(const Commit& commit);

}  // namespace lifed
