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

void announce(const otp::Family& family, const caf::actor& /*child*/, uint64_t /*restarts*/,
              const otp::Receipt& receipt) {
  tell(family.supervisor, *family.siblings, kUniverseName, SiblingStarted{receipt});
}

}  // namespace

otp::ChildSpec universe_subtree(const LedgerPtr& ledger) {
  const auto children = [ledger] {
    otp::ChildSpec universe{
        .name = kUniverseName,
        .start = [ledger](const otp::Family& family) { return spawn_universe(family, ledger); },
        .confirms_start = true};
    otp::ChildSpec registry{.name = kRegistryName, .start = spawn_registry, .on_started = announce};
    otp::ChildSpec cells = supervisor(kCellsName, {.dynamic = true, .intensity = kCellsIntensity});
    cells.on_started = announce;
    return std::vector{universe, registry, cells};
  };
  return supervisor(ledger->name(), {.children = children, .intensity = kIntensity});
}

otp::SupervisorSpec root_spec(const RootChildren& with) {
  std::vector<otp::ChildSpec> children;
  const auto add = [&](const std::string& name, auto spawn, const auto&... records) {
    children.push_back(
        {.name = name,
         .start = [=](const otp::Family& family) { return spawn(family, records...); },
         .confirms_start = true});
  };
  if (with.archive) add("store", spawn_store, with.archive, with.upkeep);
  if (with.gpu->accelerator) add("gpu", spawn_gpu, with.gpu);
  if (with.workers) add(kWorkersName, spawn_workers, with.workers);

  // A restarted dynamic supervisor has forgotten its children, so it asks the ledgers.
  const auto subtrees = [ledgers = with.ledgers] {
    std::vector<otp::ChildSpec> specs;
    for (const LedgerPtr& ledger : ledgers()) specs.push_back(universe_subtree(ledger));
    return specs;
  };
  children.push_back(supervisor(
      kUniversesName,
      {.children = subtrees, .dynamic = true, .intensity = kIntensity, .backs_off = true}));
  return {.children = [children] { return children; }, .intensity = kIntensity, .backs_off = true};
}

}  // namespace lifed
