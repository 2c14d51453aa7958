#pragma once

#include "hybrid/accelerator.hpp"
#include "life/engines/engine.hpp"

namespace lifed {

/// Makes an engine that works as the tiles engine does, but has one more patch, (0, -1): a dense
/// rectangle of regions that the GPU steps.
EnginePtr make_hybrid_engine(int threads, std::shared_ptr<Accelerator> accelerator);

}  // namespace lifed
