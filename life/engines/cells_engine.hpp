#pragma once

#include "life/engines/engine.hpp"

namespace lifed {

/// Every live cell is a patch.
EnginePtr make_cells_engine();

}  // namespace lifed
