#pragma once

#include "server/net/connection.hpp"

// The HTTP port, which serves the viewer and monitoring.

namespace lifed {

/// Answers requests for the viewer, `/metrics` and `/healthz`. Returns the transport if the client
/// opens the WebSocket, or null if the connection ends first.
asio::awaitable<std::unique_ptr<Transport>> serve_http(StreamPtr stream, const Services& services);

}  // namespace lifed
