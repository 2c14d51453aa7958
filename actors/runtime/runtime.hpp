#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "actors/gpu.hpp"
#include "actors/runtime/worker_node.hpp"
#include "cluster/worker.hpp"
#include "life/base/completion.hpp"
#include "supervisor/report.hpp"
#include "universe/state.hpp"

namespace lifed {

class Curator;

inline const std::string kMainUniverse = "main";
inline const std::vector<std::string> kEngineNames{"auto", "tiles", "hashlife", "cells"};

/// The supervision tree with its universes, as the rest of the program sees it. Any thread may
/// call. `root.cpp` says what its actors are.
class Runtime {
 public:
  struct Options {
    int threads = 1;
    size_t memory = std::numeric_limits<size_t>::max();
    otp::Listener on_report{};
    SharedContext::Listener on_commit{};
    GpuOptions gpu{};
    std::optional<store::Options> store{};
    std::optional<NodeOptions> cluster{};  ///< Needs a store.
  };

  /// Returns once the tree has started. The universes of its store are then loading.
  explicit Runtime(Options options);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  /// Answers every job, and stops the actors in the reverse of their starting order.
  void stop();

  int threads() const { return threads_; }
  const SharedContext& context() const { return *context_; }
  size_t table_bytes() const;
  /// Of all actors, since the tree started.
  uint64_t restarts() const { return restarts_; }

  /// The engine that a user names, for one universe. Throws an `unknown` refusal that lists the
  /// names.
  EnginePtr make_engine(std::string_view name) const;

  /// Called once, on any thread, when the tree and the store show a change, or with why they will
  /// not.
  using Changed = StoreWriter::Written;

  // These may also throw a refusal at once, and then never call back.
  UniversePtr create(const std::string& name, World world, EnginePtr engine, Changed changed = {});
  /// With an empty `when`, it copies the present.
  void fork(const std::string& name, const UniversePtr& source, const store::When& when,
            Changed changed);
  /// The store keeps a dropped universe for `undrop`, unless it is dropped `forever`.
  void drop(const std::string& name, Changed changed, bool forever = false);
  /// Brings back the universe that was last dropped as `name`, and calls it `new_name`. If it then
  /// cannot be loaded, it stays as a failed universe, and `changed` gets the reason.
  void undrop(const std::string& name, const std::string& new_name, Changed changed);
  void crash(std::string_view path, Changed changed);

  /// Throws an `unknown` refusal if there is no such universe. It may be loading, or have failed
  /// to.
  UniversePtr find(const std::string& name) const;
  /// The same, but null unless there is one that is loading.
  UniversePtr find_loading(const std::string& name) const;
  /// In order of name.
  std::vector<UniversePtr> universes() const;
  size_t universe_count() const;
  std::vector<cluster::WorkerPtr> workers() const;
  uint16_t cluster_port() const;
  /// As `list_actors`, with the workers' too.
  std::string describe(const std::string& universe, size_t most) const;

 private:
  struct System;
  class Pending;

  UniversePtr add(const std::string& name, Commit first, store::Id id, store::Id source,
                  const Completion& completion);
  UniversePtr add_new(const std::string& name, Commit first, store::Id source, Changed changed,
                      const std::function<void(const UniversePtr&, StoreWriter::Written)>& file);
  void remove(const UniversePtr& universe_state, const Refusal& why, const Completion& completion);
  void start_cluster(const NodeOptions& options, otp::Listener on_report);
  void on_workers_changed();
  void stop_storing();

  int threads_;
  std::shared_ptr<SharedContext> context_;
  std::shared_ptr<Accelerator> accelerator_;
  mutable std::mutex mutex_;
  std::map<std::string, UniversePtr> universe_states_;
  std::atomic<uint64_t> restarts_ = 0;
  std::unique_ptr<Curator> curator_;  ///< Null if nothing is stored.
  std::unique_ptr<System> system_;
};

}  // namespace lifed
