#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <vector>

#include "actors/persistence/store_writer.hpp"

namespace lifed {

class TableMemory;
namespace cluster {
class Cluster;
}

/// What all universes share.
struct SharedContext {
  /// Hears of every commit, in order for each universe, on the thread that made it.
  using Listener = std::function<void(const std::string& universe, const CommitPtr&)>;

  size_t memory = 0;
  Listener on_commit;
  /// Throws an `unknown` refusal that lists the names.
  std::function<EnginePtr(std::string_view name)> make_engine;
  std::shared_ptr<StoreWriter> store_writer;  ///< Null if nothing is stored.
  std::shared_ptr<cluster::Cluster> cluster;  ///< Null if it takes no workers.
  std::shared_ptr<TableMemory> tables;
  std::atomic<size_t> board_bytes = 0;
  std::atomic<uint64_t> serial = 0;
  std::atomic<double> generations = 0;  ///< Stepped by all universes together.

  /// A board is held twice while it steps, and once more while a checkpoint is written.
  size_t copies() const { return store_writer ? 3 : 2; }
  size_t all_boards() const { return memory / copies(); }
  /// How large one board may be, given that it now takes `own_bytes`.
  size_t allowance(size_t own_bytes) const;
};

/// Edits that have been worked out, and not yet stored or committed.
struct PreparedEdits {
  Commit next;
  std::vector<Outcome> outcomes;
  Budget budget;                     ///< Keeps its memory reserved until the commit.
  std::optional<Refusal> refusal{};  ///< Of them all.
  std::optional<store::Entry> entry{};
  StoreWriter::StagedPtr cells{};  ///< Of a `Load`.
};

/// The part of a universe that no crash touches: its last commit, and the jobs that its actor has
/// not yet taken. Any thread may use it.
class UniverseState : public std::enable_shared_from_this<UniverseState> {
 public:
  /// An actor's right to take jobs and to commit. It lapses when a successor claims the ledger, so
  /// an actor that outlives its crashed supervisor by a moment can do no harm.
  using Claim = uint64_t;

  /// The store's notes on this universe.
  struct Filing {
    store::Id id = 0;
    store::Id source =
        0;  ///< Whose history it has while it is loading: its own, unless it is a fork.
    std::atomic<uint64_t> noted = 0;       ///< The serial of the commit in its head.
    std::atomic<double> checkpointed = 0;  ///< The `work` of its last checkpoint,
    std::atomic<double> cost = 0;          ///< and the seconds that it took.
    std::atomic<bool> checkpointing = false;
    std::atomic<bool> removed = false;
    /// Its replay may take all that boards are allowed, as it could the first time.
    std::atomic<bool> replays_alone = false;
  };

  /// What has happened to the ledger without its actor.
  struct News {
    CommitPtr last;
    bool writing = false;  ///< A proposal is with the store, and nothing else may be committed.
    std::vector<std::pair<Done, Outcome>> replies{};
  };

  /// If there is an archive, it is loading until `open`.
  UniverseState(std::string name, Commit first, std::shared_ptr<SharedContext> context,
                store::Id id, store::Id source);

  const std::string& name() const { return name_; }
  SharedContext& context() const { return *context_; }
  CommitPtr last() const;
  /// The most memory that the board may take.
  size_t allowance() const;

  /// The same, for a long edit. What it uses counts against other universes for as long as the
  /// budget lasts, and it is refused once `stop` is set.
  Budget budget(std::shared_ptr<const std::atomic<bool>> stop) const;

  /// Counts the pauses that have been submitted, for work that no actor does.
  uint64_t pauses() const { return pauses_; }

  // Only the curator may read a universe that is loading, or give it jobs.

  bool is_loading() const { return state_ == State::loading; }
  /// Whether it is open, and its changes go to the store.
  bool is_stored() const { return state_ == State::open && context_->store_writer; }
  /// Ends the loading. After a failure the ledger is closed.
  void open(const std::optional<Refusal>& failure);
  /// Calls `ready`, on any thread, once it is not loading.
  void when_loaded(std::function<void()> ready);
  /// Why it could not be loaded.
  std::optional<Refusal> failure() const;

  /// A job submitted while the actor is being restarted waits for the new one.
  void submit(Request request, Done done);

  /// `wake` is called when there is news, or a job arrives and none was waiting.
  Claim claim(std::function<void()> wake);
  void release(Claim claim);
  /// Has the actor look whether there is anything to do.
  void wake() const;
  std::vector<Job> take(Claim claim);
  /// Returns null, and changes nothing, if the claim has lapsed.
  CommitPtr commit(Claim claim, Commit next);

  /// Commits edits once they are on disk, whatever becomes of the actor meanwhile. Their replies
  /// are then news.
  void propose(Claim claim, PreparedEdits prepared, std::vector<Done> dones);
  News news(Claim claim);
  /// Calls `done` once the store knows how far the universe has got.
  Done after_noting(StoreWriter::Durability durability, Done done);
  /// Why ticks are refused for now.
  std::optional<Refusal> storage_failure() const;

  /// Refuses all jobs from now on, and frees the board. Returns what was the last commit.
  CommitPtr close(const Refusal& why);
  /// Why an actor's unfinished jobs end: the ledger has closed, or else the actor has crashed.
  Refusal why_interrupted() const;

  Filing filing;

 private:
  enum class State { loading, open, failed };

  size_t allowance(size_t own_bytes) const;
  void settle(PreparedEdits prepared, std::vector<Done> dones);
  /// Returns the commit replaced, for the caller to drop outside the lock.
  CommitPtr install(Commit next);

  const std::string name_;
  const std::shared_ptr<SharedContext> context_;
  mutable std::mutex mutex_;
  CommitPtr last_;
  std::vector<Job> jobs_;
  std::atomic<uint64_t> pauses_ = 0;
  Claim claim_ = 0;
  std::function<void()> wake_;
  std::optional<Refusal> closed_;
  std::atomic<State> state_;
  std::vector<std::function<void()>> waiting_for_load_;
  bool writing_ = false;
  std::vector<std::pair<Done, Outcome>> replies_;
};

using UniversePtr = std::shared_ptr<UniverseState>;

}  // namespace lifed
