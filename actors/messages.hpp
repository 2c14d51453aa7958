#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "supervisor/actor.hpp"
#include "universe/executor.hpp"

// What a universe's actors say to each other. Nothing is a CAF request: a message that a crash
// swallows is made good when the restart is announced.

namespace lifed {

inline const std::string kUniversesName = "universes";
inline const std::string kWorkersName = "workers";

/// The names of a universe's three actors under its supervisor.
inline const std::string kUniverseName = "universe";
inline const std::string kRegistryName = "registry";
inline const std::string kCellsName = "cells";

/// Universe to cell: step your patch.
struct Ask {
  OpenRoundPtr open;
  size_t index;
};

/// Cell to universe.
struct Answer {
  uint64_t epoch;
  size_t index;
  std::shared_ptr<Step> step;
};

/// Universe to registry: reap and sow these cell actors.
struct ReapAndSow {
  ReapAndSowLists patches;
  bool from_scratch;  ///< `patches.sow` lists every live patch, and any other is to be reaped.
  Completion completion;
};

/// Universe to registry: who has this round's patches?
struct Lookup {
  OpenRoundPtr open;
};

/// Registry to universe: an actor for each, or null for one that is being restarted.
struct Found {
  uint64_t epoch;
  std::vector<caf::actor> cells;
};

/// Cells supervisor to registry, and on to the universe.
struct CellRestarted {
  Point patch;
  caf::actor cell;
};

/// Supervisor to universe: the registry or the cells supervisor has started, and knows nothing.
struct SiblingStarted {
  Completion completion;
};

}  // namespace lifed

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::Ask)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::Answer)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::ReapAndSow)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::Lookup)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::Found)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::CellRestarted)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::SiblingStarted)
