#include "actors/tree.hpp"

#include <fmt/format.h>

#include <caf/actor_system.hpp>
#include <future>

#include "actors/children.hpp"
#include "hybrid/hybrid_engine.hpp"
#include "life/hashlife_engine.hpp"
#include "life/limits.hpp"
#include "supervisor/scheduler.hpp"

namespace lifed {
namespace {

using namespace std::chrono_literals;

const std::string kUniversesName = "universes";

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

otp::SupervisorSpec root_spec(const Tree& tree, const std::shared_ptr<GpuRecord>& gpu) {
  // A restarted dynamic supervisor has forgotten its children, so it asks the ledgers.
  const auto subtrees = [&tree] {
    std::vector<otp::ChildSpec> specs;
    for (const LedgerPtr& ledger : tree.universes()) specs.push_back(universe_subtree(ledger));
    return specs;
  };
  const otp::ChildSpec universes = supervisor(
      kUniversesName,
      {.children = subtrees, .dynamic = true, .intensity = kIntensity, .backs_off = true});
  std::vector<otp::ChildSpec> children;
  if (gpu->accelerator) {
    children.push_back(
        {.name = "gpu",
         .start = [gpu](const otp::Family& family) { return spawn_gpu(family, gpu); },
         .confirms_start = true});
  }
  children.push_back(universes);
  return {.children = [children] { return children; }, .intensity = kIntensity, .backs_off = true};
}

void check_name(const std::string& name) {
  if (name.size() > limits::kNameLength) {
    throw Refusal(Code::limit,
                  fmt::format("a name has at most {} characters", limits::kNameLength));
  }
  const auto allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  if (name.empty() || name.starts_with('.') || !std::ranges::all_of(name, allowed)) {
    throw Refusal(Code::syntax, fmt::format("a name is letters, digits, _, - and ., and does not "
                                            "start with a dot; not {}",
                                            excerpt(name)));
  }
}

[[noreturn]] void refuse_unknown(const std::string& name) {
  throw Refusal(Code::unknown, fmt::format("there is no universe {}", excerpt(name)));
}

void list_actors(const otp::Roster& roster, const std::string& prefix,
                 std::vector<Tree::Actor>& all) {
  for (const auto& [name, entry] : roster.list()) {
    all.push_back(
        {prefix + name, entry.restarts, entry.children != nullptr, entry.actor != nullptr});
    if (entry.children) list_actors(*entry.children, prefix + name + '/', all);
  }
}

}  // namespace

struct Tree::System {
  explicit System(int threads) : actors(configured(threads)) {}

  caf::actor_system_config& configured(int threads) {
    otp::configure_scheduler(config, threads);
    return config;
  }

  /// If `universes` is down the update is lost, and it finds the change in the ledgers instead.
  void update_universes(otp::Update update) const {
    if (const caf::actor universes = root.roster->find(kUniversesName).actor) {
      caf::anon_send(universes, std::move(update));
    }
  }

  caf::actor_system_config config;
  caf::actor_system actors;
  otp::Root root;
};

Tree::Tree(Options options)
    : threads_(options.threads),
      commons_(std::make_shared<Commons>()),
      system_(std::make_unique<System>(options.threads)) {
  tables_ = std::make_shared<TableMemory>(options.memory / 2);
  commons_->memory = options.memory;
  commons_->on_commit = std::move(options.on_commit);
  const bool forced = options.gpu.use == GpuOptions::Use::always;
  if (options.gpu.use != GpuOptions::Use::never)
    accelerator_ = std::make_shared<Accelerator>(forced);
  const auto gpu = std::make_shared<GpuRecord>(GpuRecord{options.gpu, accelerator_});
  const auto started = std::make_shared<std::promise<void>>();
  system_->root =
      otp::start_root(system_->actors, root_spec(*this, gpu), std::move(options.on_report),
                      otp::make_receipt([started] { started->set_value(); }));
  started->get_future().wait();
  if (forced && !accelerator_->lease()) {
    stop();
    throw std::runtime_error("cannot use the GPU: " + gpu->why_unusable);
  }
}

Tree::~Tree() { stop(); }

void Tree::stop() {
  const Refusal why(Code::restarted, "the daemon is shutting down");
  for (const LedgerPtr& ledger : universes()) ledger->close(why);
  otp::ask_to_stop(system_->root.actor);
  system_->actors.await_all_actors_done();
}

EnginePtr Tree::make_engine(std::string_view name) const {
  if (name == "cells") return make_cells_engine();
  if (name == "hashlife") return std::make_shared<HashLifeEngine>(tables_, threads_);
  EnginePtr tiles =
      accelerator_ ? make_hybrid_engine(threads_, accelerator_) : make_tiles_engine(threads_);
  if (name == "tiles") return tiles;
  if (name == "auto") return make_auto_engine(tiles, tables_, threads_);
  throw Refusal(
      Code::unknown,
      fmt::format("the engines are auto, tiles, hashlife and cells, not {}", excerpt(name)));
}

LedgerPtr Tree::create(const std::string& name, World world, EnginePtr engine,
                       const otp::Receipt& receipt) {
  check_name(name);
  world = engine->adopt(world, {commons_->allowance(0)});
  engine->admit(world);
  if (engine->bytes(world) > commons_->allowance(0)) refuse_for_memory(commons_->allowance(0));
  // Held while the update is sent, so that updates arrive in the order of the changes.
  const std::scoped_lock lock(mutex_);
  if (ledgers_.contains(name)) {
    throw Refusal(Code::busy, fmt::format("there is already a universe {}", excerpt(name)));
  }
  if (ledgers_.size() >= limits::kUniverses) {
    throw Refusal(Code::limit, fmt::format("there are already {} universes", limits::kUniverses));
  }
  auto ledger =
      std::make_shared<Ledger>(name, Commit{std::move(world), std::move(engine)}, commons_);
  ledgers_.emplace(name, ledger);
  system_->update_universes({.start = {universe_subtree(ledger)}, .receipt = receipt});
  return ledger;
}

void Tree::drop(const std::string& name, const otp::Receipt& receipt) {
  std::unique_lock lock(mutex_);
  const auto dropped = ledgers_.extract(name);
  if (!dropped) refuse_unknown(name);
  dropped.mapped()->close(Refusal(Code::unknown, "the universe was dropped"));
  system_->update_universes({.stop = {name}, .receipt = receipt});
}

void Tree::crash(std::string_view path, otp::Receipt receipt) {
  const otp::Root& root = system_->root;
  if (!root.roster->find_path(path).actor) {
    throw Refusal(Code::unknown, fmt::format("no actor is running at {}; see tree", excerpt(path)));
  }
  const size_t slash = path.rfind('/');
  const caf::actor parent = slash == std::string_view::npos
                                ? root.actor
                                : root.roster->find_path(path.substr(0, slash)).actor;
  if (parent) {
    caf::anon_send(parent,
                   otp::CrashChild{std::string(path.substr(slash + 1)), std::move(receipt)});
  }
}

LedgerPtr Tree::find(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = ledgers_.find(name);
  if (found == ledgers_.end()) refuse_unknown(name);
  return found->second;
}

std::vector<LedgerPtr> Tree::universes() const {
  const std::scoped_lock lock(mutex_);
  std::vector<LedgerPtr> all;
  all.reserve(ledgers_.size());
  for (const auto& [name, ledger] : ledgers_) all.push_back(ledger);
  return all;
}

std::vector<Tree::Actor> Tree::actors() const {
  std::vector<Actor> all;
  list_actors(*system_->root.roster, "", all);
  return all;
}

}  // namespace lifed
