#pragma once

#include "cluster/layout.hpp"
#include "life/board/world.hpp"

namespace lifed::cluster {

/// The daemon's record of a shard: the consecutive region rows of a board that one worker holds.
///
/// A cell's influence travels one row a generation, so a shard can be stepped 32 generations given
/// only the nearest 32 cell rows of each neighbour, its *rims*:
///
///                   +---------------------------+
///      shard i - 1  |                           |
///                   |######### bottom ##########| --+
///                   +---------------------------+   |  sent with the order
///      shard i      |########### top ###########|   |  to step shard i
///                   |                           | <-+
///                   |######### bottom ##########|   |
///                   +---------------------------+   |
///      shard i + 1  |########### top ###########| --+
///                   |                           |
///                   +---------------------------+
///
/// Workers never talk to each other. Each answers a step with its new `top` and `bottom` in a
/// `Summary`, and the daemon passes them on in the next round. If the grid wraps vertically, the
/// first and last shards are neighbours.
struct Shard {
  ShardHandlePtr handle;
  Span rows;  ///< In region rows, not cells.
  std::shared_ptr<const Summary> summary;

  const WorkerPtr& worker() const { return handle->worker; }
};
/// A world's shards, from the top down.
using Shards = std::vector<Shard>;

/// The cells of a world that is spread over workers. Like any world it is an immutable value: the
/// workers keep its shards for as long as it exists. If a worker is lost, the world is recomputed.
class ShardedCells final : public CellStorage {
 public:
  /// Rebuilds the same world by replaying it from the store.
  using Recompute = std::function<World()>;

  /// `blank` is an empty board that carries the rule and the generation.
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
  /// All the shards. Throws `WorkerLost` if any is lost.
  Shards shards() const;
  /// The shards, even those of lost workers. Empty once a recovery has begun.
  Shards shards_unchecked() const;
  /// Whether a shard's worker is lost, or a recovery has dropped the shards.
  bool lost() const;

  std::optional<World> with_recovery(const Recompute& recompute) const override;
  /// Recomputes the world, once for all callers, and blocks until that is done. Throws `WorkerLost`
  /// if no `Recompute` was given, and a refusal if the cells fit nowhere.
  World recovered() const;

 private:
  Board blank_;
  size_t shard_count_;
  uint64_t population_ = 0;
  Box box_;
  size_t own_bytes_ = 0;    ///< What the rims take in the daemon.
  size_t shard_bytes_ = 0;  ///< What the shards take on the workers.
  Recompute recompute_;

  /// Null once a recovery has begun, which drops the surviving shards to make room.
  mutable std::atomic<std::shared_ptr<const Shards>> shards_;
  mutable std::mutex recovering_;  ///< Guards `recovered_`, so that only one reader recomputes it.
  mutable std::optional<World> recovered_;
};

/// Makes a world from shards. Returns `blank` itself if they have no live cells.
World world_of(const Board& blank, Shards shards);

/// Makes a shard out of the answer to an order that ends with a summary.
Shard shard_from(ShardHandlePtr handle, const Span& rows, Reader& answer);
/// Asks a shard's worker for its summary, and blocks until it comes.
Shard describe(const ShardHandlePtr& handle, const Span& rows);
/// Creates an empty shard on a worker, with the rule and generation of `blank`. It blocks.
ShardHandlePtr make_blank(const ShardPlacement& place, const Board& blank);

/// The bytes in each region row of a world, which must be a board or sharded.
std::map<int64_t, size_t> region_row_bytes(const World& world);

/// Builds the shards that `layout` asks for, from a board or a sharded world. Cells travel a part
/// at a time, and rows that are already on the right worker do not travel.
Shards reshape(const World& world, const Layout& layout, const Budget& budget);

}  // namespace lifed::cluster
