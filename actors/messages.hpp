#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "supervisor/actor.hpp"
#include "universe/executor.hpp"

// The messages between a universe's actors. None is a CAF request: if a crash loses a message, the
// work is asked for again when the restart is announced.

namespace lifed {

inline const std::string kUniversesName = "universes";
inline const std::string kWorkersName = "workers";

/// The names of a universe's three actors under its supervisor.
inline const std::string kUniverseName = "universe";
inline const std::string kRegistryName = "registry";
inline const std::string kCellsName = "cells";

/// Universe to cell actor: step the patch at `index` in this round.
struct Ask {
  OpenRoundPtr open;
  size_t index;
};

/// Cell actor to universe: the finished step.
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

/// Universe to registry: which cell actors step this round's patches?
struct Lookup {
  OpenRoundPtr open;
};

/// Registry to universe: the cell actor of each patch, or null for one that is being restarted.
struct Found {
  uint64_t epoch;
  std::vector<caf::actor> cells;
};

/// Cells supervisor to registry, and from there to the universe: a patch has a new cell actor.
struct CellRestarted {
  Point patch;
  caf::actor cell;
};

/// Supervisor to universe: the registry or the cells supervisor has started afresh, and needs to be
/// told of every patch.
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
