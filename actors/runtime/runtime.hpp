#pragma once

#include "actors/gpu.hpp"
#include "actors/persistence/store_writer.hpp"
#include "actors/remote/node_options.hpp"
#include "cluster/cluster.hpp"
#include "supervisor/report.hpp"
#include "universe/host.hpp"

namespace lifed {

class Persistence;

/// The host whose universes are driven by actors, under the supervision tree that `root.cpp`
/// describes. It hides CAF from the rest of the program. Any thread may use it.
class Runtime final : public Host {
 public:
  struct Options {
    int threads = 1;
    size_t memory = std::numeric_limits<size_t>::max();
    otp::Listener on_report{};
    SharedContext::CommitListener on_commit{};
    GpuOptions gpu{};
    std::optional<store::Options> store{};
    std::optional<NodeOptions> cluster{};  ///< Needs a store.
    /// Threads that run actors only while all the others are held up. See `configure_scheduler`.
    int spare_threads = 0;
  };

  /// Returns once the actors have started. The stored universes may still be loading.
  explicit Runtime(Options options);
  ~Runtime() override;

  /// Answers every request, and stops the actors in the reverse of their starting order.
  void stop();

  /// Returns null if nothing is stored.
  const StoreWriter* store_writer() const { return store_writer_.get(); }
  /// Returns null if the runtime takes no workers.
  const cluster::Cluster* cluster() const { return cluster_.get(); }
  std::vector<cluster::WorkerPtr> workers() const;
  uint16_t cluster_port() const;

  /// The total number of restarts of all actors.
  uint64_t restarts() const { return restarts_; }
  /// Lists the actors as `list_actors` does, followed by each worker's actors, and the jobs.
  std::string describe(const std::string& universe, size_t most) const;
  /// Makes the actor at `path` fail, and calls `restarted` when it is back. Throws an `unknown`
  /// refusal if no actor is running there.
  void crash(std::string_view path, Finished restarted);

 private:
  struct System;

  void update_drivers(const std::string& stopped, const UniversePtr& started,
                      Completion completion) override;
  void start_cluster(const NodeOptions& options, otp::Listener on_report);
  void on_workers_changed();

  std::shared_ptr<StoreWriter> store_writer_;
  std::shared_ptr<cluster::Cluster> cluster_;
  std::atomic<uint64_t> restarts_ = 0;
  std::unique_ptr<Persistence> persistence_;
  std::unique_ptr<System> system_;
};

}  // namespace lifed
