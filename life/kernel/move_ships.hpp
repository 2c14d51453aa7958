#pragma once

#include <optional>

#include "life/kernel/window.hpp"

namespace lifed {

/// A short cut for a window that holds only one region's spaceships: moves them, and does not step
/// the window. Returns nothing if the window holds anything else, or a ship would end on a border
/// of the region. Escaping gliders are most of a long run's visits.
std::optional<Region> move_ships(const Window& window);

}  // namespace lifed
