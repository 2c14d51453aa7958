#pragma once

#include "life/engines/engine.hpp"
#include "life/hashlife/table_memory.hpp"

namespace lifed {

/// Steps with `tiles` or with HashLife, whichever measures faster, and skips the cycles of bounded
/// grids.
EnginePtr make_auto_engine(EnginePtr tiles, const std::shared_ptr<TableMemory>& memory,
                           int threads);

}  // namespace lifed
