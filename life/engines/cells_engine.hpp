#pragma once

#include "life/engines/engine.hpp"

namespace lifed {

/// Makes the `cells` engine, in which every live cell is a patch with an actor of its own.
EnginePtr make_cells_engine();

}  // namespace lifed
