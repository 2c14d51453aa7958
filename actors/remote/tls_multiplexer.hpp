#pragma once

#include <caf/io/network/multiplexer.hpp>
#include <memory>

namespace lifed {

/// An event loop for CAF's sockets, whose every connection speaks TLS with the certificates that
/// the system's config names. The system must also load `caf::openssl::manager`.
///
/// This takes the place of `caf::openssl::publish` and `remote_actor`. OpenSSL needs a thread's
/// queue of errors to be empty before each read or write, and those never empty it. All nodes share
/// one thread, so one that was refused or killed would break the connections of the others.
std::unique_ptr<caf::io::network::multiplexer> make_tls_multiplexer(caf::actor_system& system);

}  // namespace lifed
