#pragma once

#include "actors/gpu.hpp"
#include "actors/messages.hpp"
#include "actors/persistence/store_writer.hpp"
#include "actors/remote/node_options.hpp"
#include "cluster/cluster.hpp"
#include "supervisor/supervisor.hpp"

// How each actor is started.

namespace lifed {

/// Writes what is waiting in the archive, and calls `upkeep` a few times a second.
caf::actor spawn_store(const otp::ChildContext& parent, std::shared_ptr<StoreWriter> store_writer,
                       std::function<void()> upkeep);

/// What outlives each workers actor.
struct WorkersRecord {
  NodeOptions options;  ///< With the real port, once it has listened.
  std::shared_ptr<cluster::Cluster> cluster;
  otp::Listener on_report;
  std::function<void()> on_change;
  bool listened = false;
  std::string why_not_listening{};
  uint64_t joinings = 0;
};

/// Takes workers in, carries their answers, and notices when they have gone.
caf::actor spawn_workers(const otp::ChildContext& parent, std::shared_ptr<WorkersRecord> record);

/// Owns the GPU, for all universes.
caf::actor spawn_gpu(const otp::ChildContext& parent, std::shared_ptr<GpuRecord> record);

/// Orders a universe's jobs, and runs its rounds.
caf::actor spawn_universe(const otp::ChildContext& parent, UniversePtr state);

/// Knows which cell actor has which patch.
caf::actor spawn_registry(const otp::ChildContext& parent);

/// Steps one patch.
caf::actor spawn_cell(const otp::ChildContext& parent);

/// Sends to a sibling, if it is running. If it is not, its restart will be announced.
template <class Message>
void tell(otp::Self& self, const otp::ChildTable& siblings, const std::string& name,
          Message message) {
  if (const caf::actor sibling = siblings.find(name).actor) self.send(sibling, std::move(message));
}

}  // namespace lifed
