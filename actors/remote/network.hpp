#pragma once

#include <caf/actor_system_config.hpp>

#include "actors/remote/node_options.hpp"
#include "supervisor/actor.hpp"

// CAF carries messages between machines, and notices when one has gone.

namespace lifed {

/// From a worker: its version, host name, threads and room.
using Join = caf::atom_constant<caf::atom("join")>;
/// The answers: its name, or why not.
using Welcome = caf::atom_constant<caf::atom("welcome")>;
using Refused = caf::atom_constant<caf::atom("refused")>;
/// An order or its answer: a number and bytes.
using WorkerMessage = caf::atom_constant<caf::atom("parcel")>;
/// From a worker, and back once it will be given no more shards.
using Leave = caf::atom_constant<caf::atom("leave")>;

/// Throws if the options would be unsafe, or their files cannot be used.
void configure_network(caf::actor_system_config& config, const NodeOptions& options);

/// Each throws with the reason.
uint16_t publish(const caf::actor& actor, const NodeOptions& options);
caf::actor connect(caf::actor_system& system, const NodeOptions& options);

}  // namespace lifed
