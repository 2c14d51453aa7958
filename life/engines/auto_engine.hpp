#pragma once

#include "life/engines/engine.hpp"
#include "life/hashlife/table_memory.hpp"

namespace lifed {

/// Makes the `auto` engine, which steps with `tiles` or with HashLife, whichever it measures to be
/// faster. Where HashLife cannot run, as on a bounded grid, it skips whole cycles once the board
/// repeats.
EnginePtr make_auto_engine(EnginePtr tiles, const std::shared_ptr<TableMemory>& memory,
                           int threads);

}  // namespace lifed
