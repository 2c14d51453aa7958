#pragma once

#include "hybrid/accelerator.hpp"
#include "life/engines/engine.hpp"

namespace lifed {

/// The tiles engine, with one more patch, 0,-1: a dense territory that the GPU steps.
EnginePtr make_hybrid_engine(int threads, std::shared_ptr<Accelerator> accelerator);

}  // namespace lifed
