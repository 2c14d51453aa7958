#pragma once

#include "life/engines/engine.hpp"

namespace lifed {

/// Completes a round of one generation on a grid with seams. The round stepped `before` as a plane
/// with dead edges; the result also steps, cell by cell, those that see life across a seam.
std::unique_ptr<Round> with_seams(Board before, std::unique_ptr<Round> on_a_plane);

}  // namespace lifed
