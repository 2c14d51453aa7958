#pragma once

#include "actors/gpu.hpp"
#include "actors/messages.hpp"
#include "actors/persistence/store_writer.hpp"
#include "actors/remote/node_options.hpp"
#include "cluster/cluster.hpp"
#include "supervisor/supervisor.hpp"

// The functions that spawn each kind of actor.

namespace lifed {

/// Spawns the store actor, which runs the store writer's queued writes, and calls `upkeep` a few
/// times a second.
caf::actor spawn_store(const otp::ChildContext& parent, std::shared_ptr<StoreWriter> store_writer,
                       std::function<void()> upkeep);

/// The workers actor's settings, and the state that survives its restarts.
struct WorkersRecord {
  NodeOptions options;  ///< Once the actor has listened, `port` is the port that it really got.
  std::shared_ptr<cluster::Cluster> cluster;
  otp::Listener on_report;
  std::function<void()> on_change;  ///< Called when a worker joins, begins to leave, or is lost.
  bool listened = false;
  std::string why_not_listening{};
  uint64_t join_attempts = 0;  ///< Counts attempts to join, to give each worker a unique name.
};

/// Spawns the workers actor, which admits workers, passes their answers on, and notices when one is
/// lost.
caf::actor spawn_workers(const otp::ChildContext& parent, std::shared_ptr<WorkersRecord> record);

/// Spawns the gpu actor, which owns the GPU on behalf of all universes.
caf::actor spawn_gpu(const otp::ChildContext& parent, std::shared_ptr<GpuRecord> record);

/// Spawns a universe actor, which puts the universe's requests in order and runs its rounds.
caf::actor spawn_universe(const otp::ChildContext& parent, UniversePtr state);

/// Spawns a registry, which maps each of a universe's patches to its cell actor.
caf::actor spawn_registry(const otp::ChildContext& parent);

/// Spawns a cell actor, which steps one patch when asked.
caf::actor spawn_cell(const otp::ChildContext& parent);

/// Sends a message to a sibling. If the sibling is not running, the message is dropped, and the
/// sibling's restart makes up for it.
template <class Message>
void tell(otp::Self& self, const otp::ChildTable& siblings, const std::string& name,
          Message message) {
  if (const caf::actor sibling = siblings.find(name).actor) self.send(sibling, std::move(message));
}

}  // namespace lifed
