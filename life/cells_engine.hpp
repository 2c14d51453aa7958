#pragma once

#include "life/engine.hpp"

namespace lifed {

/// Every live cell is a patch.
EnginePtr make_cells_engine();

}  // namespace lifed
