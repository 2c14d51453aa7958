#include "actors/runtime/root.hpp"

namespace lifed {
namespace {

using namespace std::chrono_literals;

constexpr otp::Intensity kIntensity{10, 5s};
/// A universe may have very many cell actors, and restarting one costs its clients nothing.
constexpr otp::Intensity kCellsIntensity{100, 5s};

otp::ChildSpec supervisor(std::string name, otp::SupervisorSpec spec) {
  return {.name = std::move(name),
          .supervisor = std::make_shared<const otp::SupervisorSpec>(std::move(spec))};
}

/// Tells the universe actor that one of its siblings has started.
void announce(const otp::ChildContext& parent, const caf::actor& /*child*/, uint64_t /*restarts*/,
              const Completion& completion) {
  tell(parent.supervisor, *parent.siblings, kUniverseName, SiblingStarted{completion});
}

}  // namespace

otp::ChildSpec universe_subtree(const UniversePtr& state) {
  const auto children = [state] {
    otp::ChildSpec universe{
        .name = kUniverseName,
        .start = [state](const otp::ChildContext& parent) { return spawn_universe(parent, state); },
        .confirms_start = true};
    otp::ChildSpec registry{.name = kRegistryName, .start = spawn_registry, .on_started = announce};
    otp::ChildSpec cells = supervisor(kCellsName, {.dynamic = true, .intensity = kCellsIntensity});
    cells.on_started = announce;
    return std::vector{universe, registry, cells};
  };
  return supervisor(state->name(), {.children = children, .intensity = kIntensity});
}

otp::SupervisorSpec root_spec(const RootChildren& with) {
  std::vector<otp::ChildSpec> children;
  const auto add = [&](const std::string& name, auto spawn, const auto&... records) {
    children.push_back(
        {.name = name,
         .start = [=](const otp::ChildContext& parent) { return spawn(parent, records...); },
         .confirms_start = true});
  };
  if (with.store_writer) add("store", spawn_store, with.store_writer, with.upkeep);
  if (with.gpu->accelerator) add("gpu", spawn_gpu, with.gpu);
  if (with.workers) add(kWorkersName, spawn_workers, with.workers);

  // A restarted dynamic supervisor has forgotten its children, so it asks the host for the
  // universes.
  const auto subtrees = [universes = with.universes] {
    std::vector<otp::ChildSpec> specs;
    for (const UniversePtr& state : universes()) specs.push_back(universe_subtree(state));
    return specs;
  };
  children.push_back(supervisor(
      kUniversesName,
      {.children = subtrees, .dynamic = true, .intensity = kIntensity, .backs_off = true}));
  return {.children = [children] { return children; }, .intensity = kIntensity, .backs_off = true};
}

}  // namespace lifed
