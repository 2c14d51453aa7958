#pragma once

#include "actors/children.hpp"

// The shape of the supervision tree, as supervisor specs.

namespace lifed {

/// What the root supervisor's children need. The store, gpu or workers actor is left out if
/// `store_writer`, `gpu->accelerator` or `workers` is null.
struct RootChildren {
  std::shared_ptr<StoreWriter> store_writer;
  std::function<void()> upkeep;
  std::shared_ptr<GpuRecord> gpu;
  std::shared_ptr<WorkersRecord> workers;
  std::function<std::vector<UniversePtr>()> universes;
};

otp::SupervisorSpec root_spec(const RootChildren& with);

/// The spec of one universe's supervisor, with its universe actor, registry and cells supervisor.
otp::ChildSpec universe_subtree(const UniversePtr& state);

}  // namespace lifed
