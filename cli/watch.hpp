#pragma once

#include "cli/client.hpp"

namespace lifed::cli {

/// Draws the client's universe in the terminal until the user leaves.
void watch(DaemonClient& client);

}  // namespace lifed::cli
