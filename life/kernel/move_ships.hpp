#pragma once

#include <optional>

#include "life/kernel/window.hpp"

namespace lifed {

/// What `step_window` would return, without stepping, if all that the window holds is one region's
/// ships, and they end clear of its borders. Escaping gliders are most of a long run's visits.
std::optional<Region> move_ships(const Window& window);

}  // namespace lifed
