#pragma once

#include <caf/actor_system_config.hpp>

#include "actors/remote/node_options.hpp"
#include "supervisor/actor.hpp"

// The network between the daemon and its workers. CAF carries the messages, and notices when a
// machine has gone.

namespace lifed {

/// From a worker that wants to join, with its version, host name, thread count and room for shards
/// in bytes.
using Join = caf::atom_constant<caf::atom("join")>;
/// The daemon's answers to `Join`: `Welcome` has the worker's name, and `Refused` has the reason.
using Welcome = caf::atom_constant<caf::atom("welcome")>;
using Refused = caf::atom_constant<caf::atom("refused")>;
/// An order to a worker, or the worker's answer. It carries the request's number and the encoded
/// bytes.
using WorkerMessage = caf::atom_constant<caf::atom("parcel")>;
/// From a worker that wants to leave. The daemon sends it back once it will give that worker no
/// more shards.
using Leave = caf::atom_constant<caf::atom("leave")>;

/// Adds networking to an actor system's config. Throws if the options would be unsafe, or if their
/// TLS files cannot be used.
void configure_network(caf::actor_system_config& config, const NodeOptions& options);

/// Makes `actor` reachable at the options' address, and returns the port. Throws if it cannot.
uint16_t publish(const caf::actor& actor, const NodeOptions& options);
/// Returns the actor that a daemon has published at the options' address. Throws if it cannot.
caf::actor connect(caf::actor_system& system, const NodeOptions& options);

}  // namespace lifed
