#pragma once

#include <condition_variable>

#include "cluster/sharded_cells.hpp"
#include "store/records.hpp"

namespace lifed::cluster {

/// The daemon's workers, and what is done with a universe that is large enough for them. Any thread
/// may use it.
class Cluster {
 public:
  using Background = std::function<void(std::function<void()>)>;
  /// Those that the universes are now.
  using Worlds = std::function<std::vector<World>()>;

  /// Boards of `least_bytes` are spread. `own_room` is what the daemon could hold itself.
  Cluster(size_t least_bytes, size_t own_room, Background background, Worlds worlds);

  void join(const WorkerPtr& worker);
  void begin_leaving(const WorkerPtr& worker);
  void lose(const WorkerPtr& worker);
  /// Loses them all, and ends all work.
  void stop();

  /// Those that can be given shards, in order of joining.
  std::vector<WorkerPtr> workers() const;
  /// Those that have room, beside what they hold of other worlds than this.
  Offers offers_for(const World& world) const;
  /// Rises whenever they change.
  uint64_t version() const { return version_; }

  bool is_worth_spreading(const World& world, double bytes) const;
  /// Whether a world that is spread belongs in the daemon again.
  bool belongs_in_daemon(const World& world) const;

  /// Runs work that blocks.
  void in_background(std::function<void()> work) const { background_(std::move(work)); }
  /// It runs out when the cluster stops.
  Budget budget() const { return until_shutdown(stopped_, own_room_); }

  // These block.

  /// Lays a board or a spread world out anew over the workers that there are.
  World rearrange(const World& world) const;
  /// As `apply_effect`. A large soup is made on the workers.
  Revised apply(const Effect& effect, const World& world, const Budget& budget) const;
  /// As `store::assemble`, but a large checkpoint goes to the workers piece by piece.
  World assemble(const store::Pieces& pieces, const Budget& budget) const;

  std::atomic<uint64_t> bytes_exchanged = 0;

 private:
  void change(const std::function<void()>& action);
  /// Throws a `limit` refusal if they cannot hold so much, after a short wait for more to join.
  Offers await_room(const World& world, double bytes) const;
  Revised apply_there(const Effect& effect, const World& world, const Budget& budget) const;
  World assemble_there(const store::Pieces& pieces, const Budget& budget) const;

  size_t least_bytes_;
  size_t own_room_;
  Background background_;
  Worlds worlds_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::vector<WorkerPtr> workers_;
  std::chrono::steady_clock::time_point changed_at_ = std::chrono::steady_clock::now();
  std::atomic<uint64_t> version_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace lifed::cluster
