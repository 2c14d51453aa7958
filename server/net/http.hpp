#pragma once

#include "server/net/connection.hpp"

namespace lifed {

/// Answers requests for the viewer, `/metrics` and `/healthz` until the client leaves, and then
/// returns null; or until it opens the WebSocket, and then returns that.
asio::awaitable<std::unique_ptr<Transport>> serve_http(StreamPtr stream, const Services& services);

}  // namespace lifed
