#pragma once

#include "cluster/layout.hpp"
#include "life/board/world.hpp"

namespace lifed::cluster {

struct Shard {
  ShardHandlePtr handle;
  Span rows;
  std::shared_ptr<const Summary> summary;

  const WorkerPtr& worker() const { return handle->worker; }
};
/// From the top down.
using Shards = std::vector<Shard>;

/// Cells that are on workers. Like any world it is a value: they keep its shards for as long as it
/// lasts, and if one of them is lost it is worked out again.
class ShardedCells final : public CellStorage {
 public:
  /// Gives the same world anew, from the store.
  using Recompute = std::function<World()>;

  ShardedCells(Board blank, Shards shards, Recompute recompute = {});

  Count population() const override { return population_; }
  Bounds bounds() const override { return Bounds::of(box_); }
  size_t bytes() const override { return own_bytes_; }
  size_t bytes_anywhere() const override { return shard_bytes_; }
  std::string_view device() const override { return "workers"; }
  bool is_on_workers() const override { return true; }
  Board flat(const Box& area, const Budget& budget) const override;
  void for_each_part(const Box& area, const Budget& budget,
                     const PartVisitor& visit) const override;

  size_t shard_count() const { return shard_count_; }
  /// Throws `WorkerLost` unless they are all there.
  Shards shards() const;
  Shards shards_left() const;
  bool lost() const;

  std::optional<World> with_recovery(const Recompute& recompute) const override;
  /// Blocks. Throws `WorkerLost` if it has no means of recovery, and a refusal if there is no room.
  World recovered() const;

 private:
  Board blank_;
  size_t shard_count_;
  uint64_t population_ = 0;
  Box box_;
  size_t own_bytes_ = 0;
  size_t shard_bytes_ = 0;
  Recompute recompute_;

  /// Null once a recovery has begun, which drops the surviving shards to make room.
  mutable std::atomic<std::shared_ptr<const Shards>> shards_;
  mutable std::mutex recovering_;  ///< Guards `recovered_`, so that only one reader recomputes it.
  mutable std::optional<World> recovered_;
};

/// Just a blank board, if the shards are empty.
World world_of(const Board& blank, Shards shards);

/// Makes a shard out of the answer to an order that ends with a summary.
Shard shard_from(ShardHandlePtr handle, const Span& rows, Reader& answer);
Shard describe(const ShardHandlePtr& handle, const Span& rows);
ShardHandlePtr make_blank(const Place& place, const Board& blank);

/// The bytes in each region row of a board, or of a world that is spread.
std::map<int64_t, size_t> weigh(const World& world);

/// Moves either kind of world to a layout, a part at a time. What is already in place stays there.
Shards reshape(const World& world, const Layout& layout, const Budget& budget);

}  // namespace lifed::cluster
