#pragma once

#include "life/engines/engine.hpp"
#include "life/hashlife/table_memory.hpp"

namespace lifed {

/// What a program gives its engines to work with.
struct EngineResources {
  int threads = 1;
  std::shared_ptr<TableMemory> tables;
  /// If set, it makes the tiles engine. The daemon's can also use a GPU.
  std::function<EnginePtr()> make_tiles{};
  /// If set, it wraps an engine that steps boards, so that large ones go to other machines.
  std::function<EnginePtr(EnginePtr)> distribute{};
};

/// The names that users give engines.
std::vector<std::string> engine_names();

/// Makes an engine for one universe. Throws an `unknown` refusal that lists the names.
EnginePtr make_engine(std::string_view name, const EngineResources& resources);

}  // namespace lifed
