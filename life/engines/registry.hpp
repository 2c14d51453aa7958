#pragma once

#include "life/engines/engine.hpp"
#include "life/hashlife/table_memory.hpp"

// The list of engines, and the way to make one by name.

namespace lifed {

/// What a program gives its engines to work with.
struct EngineResources {
  int threads = 1;
  std::shared_ptr<TableMemory> tables;
  /// If set, this makes the tiles engine. The daemon supplies one that can also use a GPU.
  std::function<EnginePtr()> make_tiles{};
  /// If set, this wraps the `auto` and `tiles` engines, so that large boards go to workers.
  std::function<EnginePtr(EnginePtr)> distribute{};
};

/// The names by which users select engines.
std::vector<std::string> engine_names();

/// Makes an engine for one universe. If there is no such engine, throws an `unknown` refusal that
/// lists the names.
EnginePtr make_engine(std::string_view name, const EngineResources& resources);

}  // namespace lifed
