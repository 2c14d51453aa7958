#pragma once

#include "actors/children.hpp"

// The shape of the tree, as data.

namespace lifed {

/// A null one is left out.
struct RootChildren {
  std::shared_ptr<StoreWriter> store_writer;
  std::function<void()> upkeep;
  std::shared_ptr<GpuRecord> gpu;
  std::shared_ptr<WorkersRecord> workers;
  std::function<std::vector<UniversePtr>()> universes;
};

otp::SupervisorSpec root_spec(const RootChildren& with);

otp::ChildSpec universe_subtree(const UniversePtr& state);

}  // namespace lifed
