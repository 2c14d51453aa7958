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

/// One universe's journal in the SQLite store, with what the daemon keeps track of for it.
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
  /// The universe whose history this one has while it is loading: itself, unless it is a fork.
  std::atomic<store::Id> source;
  std::atomic<uint64_t> saved_serial = 0;      ///< Of the commit that its stored head describes.
  std::atomic<double> checkpointed_work = 0;   ///< The `Commit::work` of its last checkpoint.
  std::atomic<double> checkpoint_seconds = 0;  ///< How long that checkpoint took to write.
  std::atomic<bool> checkpoint_under_way = false;
  std::atomic<bool> dropped = false;

 private:
  StoreContext context_;
};

/// The journal of one of the daemon's universes, which must be stored.
inline StoredUniverse& stored(const UniverseState& universe) {
  return static_cast<StoredUniverse&>(*universe.journal());
}

/// The seconds that an entry adds to a replay, apart from its effect.
double replay_time(const store::Entry& entry);

}  // namespace lifed
