#pragma once

#include "cli/client.hpp"

// The `watch` command of `lifed cli`: a live view of a universe in the terminal.

namespace lifed::cli {

/// Draws the client's universe in the terminal until the user leaves.
void watch(DaemonClient& client);

}  // namespace lifed::cli
