#pragma once

#include "actors/persistence/store_writer.hpp"
#include "cluster/cluster.hpp"

namespace lifed {

/// What is needed to store any universe, or to replay it.
struct StoreContext {
  std::shared_ptr<SharedContext> shared;
  std::shared_ptr<StoreWriter> writer;
  std::shared_ptr<cluster::Cluster> cluster;  ///< Null if the daemon takes no workers.
};

/// One universe's journal in the SQLite store, and the state of its checkpoints and saved head.
class StoredUniverse final : public Journal, public std::enable_shared_from_this<StoredUniverse> {
 public:
  StoredUniverse(StoreContext context, store::Id id, store::Id source)
      : id(id), source(source), context_(std::move(context)) {}

  std::optional<Refusal> failure() const override { return context_.writer->failure(); }
  Append prepare(const Commit& last, const Effect& effect, Commit& next,
                 const Budget& budget) override;
  void save_head(UniversePtr universe, CommitPtr commit, Durability durability,
                 Finished saved) override;
  void add_recovery(Commit& commit, bool is_loading) const override;
  std::vector<HistoryEntry> history(size_t most_edits) const override;

  std::atomic<store::Id> id;
  /// The universe whose history applies while this one is loading: the source of a fork, or this
  /// universe itself if it comes from the store.
  std::atomic<store::Id> source;
  /// The serial of the commit that the stored head describes.
  std::atomic<uint64_t> saved_serial = 0;
  std::atomic<double> checkpointed_work = 0;   ///< The `Commit::work` of the last checkpoint.
  std::atomic<double> checkpoint_seconds = 0;  ///< How long that checkpoint took to write.
  std::atomic<bool> checkpoint_under_way = false;
  std::atomic<bool> dropped = false;

 private:
  StoreContext context_;
};

/// Returns the journal of one of the daemon's universes. The universe must have a journal.
inline StoredUniverse& stored(const UniverseState& universe) {
  return static_cast<StoredUniverse&>(*universe.journal());
}

/// An estimate of the seconds that reading an entry adds to a replay, not counting the time to
/// apply its effect.
double replay_time(const store::Entry& entry);

}  // namespace lifed
