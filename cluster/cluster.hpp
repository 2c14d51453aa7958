#pragma once

#include <condition_variable>

#include "cluster/sharded_cells.hpp"
#include "store/records.hpp"

namespace lifed::cluster {

/// Tracks the workers that have joined the daemon, and edits, loads and rearranges the worlds that
/// are large enough to be spread over them. Any thread may use it.
class Cluster {
 public:
  /// Runs a function on a thread that is allowed to block.
  using Background = std::function<void(std::function<void()>)>;
  /// Returns the current world of every universe.
  using Worlds = std::function<std::vector<World>()>;

  /// A board is worth spreading once it takes `least_bytes`, or half of `own_room` if that is less.
  /// `own_room` is the size of the largest board that the daemon could hold itself.
  Cluster(size_t least_bytes, size_t own_room, Background background, Worlds worlds);

  void join(const WorkerPtr& worker);
  /// Stops offering shards to a worker. It keeps those that it has until they are moved.
  void begin_leaving(const WorkerPtr& worker);
  /// Forgets a worker. Its unanswered requests fail with `WorkerLost`.
  void lose(const WorkerPtr& worker);
  /// Loses every worker, and cancels the work that runs under `budget()`.
  void stop();

  /// The workers that can be given shards, in order of joining.
  std::vector<WorkerPtr> workers() const;
  /// The workers that have room for `world`. Room that other worlds' shards take is subtracted.
  Offers offers_for(const World& world) const;
  /// A number that rises whenever a worker joins, begins to leave or is lost.
  uint64_t version() const { return version_; }

  /// Whether `world`, at a size of `bytes`, should go to the workers. It must be large enough, have
  /// no seams, and either fit on the workers or be too large for the daemon.
  bool is_worth_spreading(const World& world, double bytes) const;
  /// Whether a sharded world should move back to the daemon: it has shrunk, or it fits in the
  /// daemon but not on the workers.
  bool belongs_in_daemon(const World& world) const;

  /// Runs `work`, which may block, on a background thread.
  void in_background(std::function<void()> work) const { background_(std::move(work)); }
  /// A budget of the daemon's own room, which runs out when the cluster stops.
  Budget budget() const { return until_shutdown(stopped_, own_room_); }

  // The next three functions block while they wait for workers.

  /// Divides a board or a sharded world among the current workers. Returns a plain board instead if
  /// the world belongs in the daemon.
  World rearrange(const World& world) const;
  /// Applies an edit as `apply_effect` does, but on the workers if the world is sharded or the edit
  /// is a large soup.
  Revised apply(const Effect& effect, const World& world, const Budget& budget) const;
  /// Loads a checkpoint as `store::assemble` does, but sends a large one to the workers piece by
  /// piece.
  World assemble(const store::Pieces& pieces, const Budget& budget) const;

  /// The bytes sent to and received from all workers.
  std::atomic<uint64_t> bytes_exchanged = 0;

 private:
  /// Runs `action` under `mutex_`, raises the version, and wakes the threads in `await_room`.
  void change(const std::function<void()>& action);
  /// Returns the workers' offers once they can hold `bytes`. Throws a `limit` refusal if they
  /// cannot, after a short wait for more workers to join.
  Offers await_room(const World& world, double bytes) const;
  Revised apply_on_workers(const Effect& effect, const World& world, const Budget& budget) const;
  World assemble_on_workers(const store::Pieces& pieces, const Budget& budget) const;

  size_t least_bytes_;
  size_t own_room_;
  Background background_;
  Worlds worlds_;
  /// Guards `workers_` and `changed_at_`. `version_` is raised under it too, so that a thread that
  /// waits on `changed_` misses no change.
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::vector<WorkerPtr> workers_;
  std::chrono::steady_clock::time_point changed_at_ = std::chrono::steady_clock::now();
  std::atomic<uint64_t> version_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace lifed::cluster
