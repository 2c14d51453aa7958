#pragma once

#include "life/engines/engine.hpp"

namespace lifed {

/// Adapts a round of one generation to a grid with seams, such as a Klein bottle. `on_a_plane`
/// steps `before` as if its edges were dead. The returned round then recomputes, one by one, the
/// edge cells that may have a live neighbour across a seam.
std::unique_ptr<Round> with_seams(Board before, std::unique_ptr<Round> on_a_plane);

}  // namespace lifed
