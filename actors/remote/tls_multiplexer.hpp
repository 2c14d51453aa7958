#pragma once

#include <caf/io/network/multiplexer.hpp>
#include <memory>

namespace lifed {

/// An event loop for CAF's sockets, whose every connection speaks TLS with the certificates that
/// the system's config names. The system must also load `caf::openssl::manager`.
///
/// This takes the place of `caf::openssl::publish` and `remote_actor`. OpenSSL needs a thread's
/// error queue to be empty before each read or write, and CAF's own connections never empty it. All
/// connections share one thread, so one node that was refused or killed would break the connections
/// of the others.
std::unique_ptr<caf::io::network::multiplexer> make_tls_multiplexer(caf::actor_system& system);

}  // namespace lifed
