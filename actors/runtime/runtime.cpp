#include "actors/runtime/runtime.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <boost/asio/post.hpp>
#include <caf/actor_system.hpp>

#include "actors/persistence/checkpointer.hpp"
#include "actors/remote/network.hpp"
#include "actors/runtime/listing.hpp"
#include "actors/runtime/root.hpp"
#include "cluster/cluster_engine.hpp"
#include "hybrid/hybrid_engine.hpp"
#include "life/base/limits.hpp"
#include "life/base/wait.hpp"
#include "life/engines/auto_engine.hpp"
#include "life/engines/cells_engine.hpp"
#include "life/engines/hashlife_engine.hpp"
#include "life/engines/tiles_engine.hpp"
#include "supervisor/scheduler.hpp"

namespace lifed {
namespace {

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

}  // namespace

struct Tree::System {
  explicit System(const Options& options) : actors(configured(options)) {}

  caf::actor_system_config& configured(const Options& options) {
    otp::configure_scheduler(config, options.threads);
    if (options.cluster) configure_network(config, *options.cluster);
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
  std::shared_ptr<WorkersRecord> workers;
  std::optional<boost::asio::thread_pool> movers;
  std::atomic<bool> stopped = false;
};

/// A change under way, as a receipt that can carry a refusal.
class Tree::Pending {
 public:
  Pending() = default;
  ~Pending() {
    if (changed) changed(std::move(failure));
  }
  Pending(const Pending&) = delete;
  Pending& operator=(const Pending&) = delete;

  Changed changed;
  std::optional<Refusal> failure;
};

Tree::Tree(Options options)
    : threads_(options.threads),
      commons_(std::make_shared<Commons>()),
      system_(std::make_unique<System>(options)) {
  commons_->tables = std::make_shared<TableMemory>(options.memory / 2);
  commons_->tables->left_by_boards = [&commons = *commons_] {
    return commons.memory - std::min(commons.memory, commons.copies() * commons.board_bytes);
  };
  commons_->memory = options.memory;
  commons_->on_commit = std::move(options.on_commit);
  commons_->make_engine = [this](std::string_view name) { return make_engine(name); };
  if (options.store) {
    commons_->archive = std::make_shared<Archive>(*options.store);
    curator_ = std::make_unique<Curator>(commons_->archive);
  }
  const bool forced = options.gpu.use == GpuOptions::Use::always;
  if (options.gpu.use != GpuOptions::Use::never)
    accelerator_ = std::make_shared<Accelerator>(forced);
  const auto gpu = std::make_shared<GpuRecord>(GpuRecord{options.gpu, accelerator_});
  const auto on_report = [this,
                          listener = std::move(options.on_report)](const otp::Report& report) {
    if (report.event == otp::Report::Event::restart) ++restarts_;
    if (listener) listener(report);
  };
  if (options.cluster) start_cluster(*options.cluster, on_report);
  const RootChildren children{commons_->archive, [this] { curator_->upkeep(universes()); }, gpu,
                              system_->workers, [this] { return universes(); }};
  wait_for([&](const auto& started) {
    system_->root = otp::start_root(system_->actors, root_spec(children), on_report,
                                    otp::make_receipt(started));
  });
  if (system_->workers && !system_->workers->listened) {
    stop();
    throw std::runtime_error(system_->workers->why_not_listening);
  }
  if (forced && !accelerator_->lease()) {
    stop();
    throw std::runtime_error("cannot use the GPU: " + gpu->why_unusable);
  }
  if (!curator_) return;
  for (const auto& [id, name] : commons_->archive->found())
    curator_->recover(add(name, {Board(), make_engine("auto")}, id, id, {}));
}

void Tree::start_cluster(const NodeOptions& options, otp::Listener on_report) {
  auto& movers = system_->movers.emplace(4);
  commons_->cluster = std::make_shared<cluster::Cluster>(
      options.least_bytes, commons_->allowance(0),
      [&movers](auto work) { post(movers, std::move(work)); },
      [this] {
        std::vector<World> worlds;
        for (const LedgerPtr& ledger : universes()) worlds.push_back(ledger->last()->world);
        return worlds;
      });
  system_->workers = std::make_shared<WorkersRecord>(WorkersRecord{
      options, commons_->cluster, std::move(on_report), [this] { on_workers_changed(); }});
}

void Tree::on_workers_changed() {
  for (const LedgerPtr& ledger : universes()) {
    ledger->wake();
    const auto failure = ledger->failure();
    if (!failure || failure->code() != Code::limit || system_->stopped) continue;
    // It may fit now.
    const std::scoped_lock lock(mutex_);
    const auto found = ledgers_.find(ledger->name());
    if (found == ledgers_.end() || found->second != ledger) continue;
    found->second = std::make_shared<Ledger>(ledger->name(), Commit{Board(), make_engine("auto")},
                                             commons_, ledger->filing.id, ledger->filing.id);
    system_->update_universes(
        {.stop = {ledger->name()}, .start = {universe_subtree(found->second)}});
    curator_->recover(found->second);
  }
}

uint16_t Tree::cluster_port() const { return system_->workers->options.port; }

Tree::~Tree() { stop(); }

void Tree::stop() {
  if (system_->stopped.exchange(true)) return;
  if (curator_) stop_storing();
  for (const LedgerPtr& ledger : universes()) ledger->close(shutting_down());
  otp::ask_to_stop(system_->root.actor);
  system_->actors.await_all_actors_done();
}

void Tree::stop_storing() {
  Archive& archive = *commons_->archive;
  std::vector<std::pair<LedgerPtr, CommitPtr>> stored;
  for (const LedgerPtr& ledger : universes()) {
    const bool is_stored = ledger->is_stored();
    CommitPtr last = ledger->close(shutting_down());
    if (!is_stored || last->ended) continue;
    if (last->serial != ledger->filing.noted)
      archive.note(ledger, last, Archive::Manner::grouped, {});
    stored.emplace_back(ledger, std::move(last));
  }
  if (commons_->cluster) {
    commons_->cluster->stop();
    system_->movers->join();
  }
  curator_->stop();
  for (const auto& [ledger, last] : stored) {
    if (!last->world.as<cluster::Spread>()) curator_->put_away(ledger, last);
  }
  wait_for<std::optional<Refusal>>([&](const auto& written) { archive.probe(written); });
  archive.close();
}

size_t Tree::table_bytes() const { return commons_->tables->used; }

EnginePtr Tree::make_engine(std::string_view name) const {
  if (name == "cells") return make_cells_engine();
  if (name == "hashlife") return std::make_shared<HashLifeEngine>(commons_->tables, threads_);
  EnginePtr tiles =
      accelerator_ ? make_hybrid_engine(threads_, accelerator_) : make_tiles_engine(threads_);
  if (name == "auto" || name == "tiles") {
    EnginePtr local = name == "auto" ? make_auto_engine(tiles, commons_->tables, threads_) : tiles;
    return commons_->cluster ? cluster::make_cluster_engine(local, commons_->cluster) : local;
  }
  throw Refusal(Code::unknown, fmt::format("the engines are {}, not {}",
                                           fmt::join(kEngineNames, ", "), excerpt(name)));
}

LedgerPtr Tree::create(const std::string& name, World world, EnginePtr engine, Changed changed) {
  world = engine->adopt(world, {commons_->allowance(0)});
  return add_new(
      name, {std::move(world), std::move(engine)}, 0, std::move(changed),
      [this](const auto& ledger, auto filed) { curator_->file(ledger, std::move(filed)); });
}

void Tree::fork(const std::string& name, const LedgerPtr& source, const store::When& when,
                Changed changed) {
  const CommitPtr now = source->last();
  const bool present = !source->failure() &&
                       when.revision.value_or(now->revision) == now->revision &&
                       when.generation.value_or(now->world.generation()) == now->world.generation();
  if (present) {
    Commit copy{now->world, make_engine(now->engine->setting()), now->revision, {}, now->notes};
    add_new(name, std::move(copy), source->filing.id, std::move(changed),
            [this](const auto& ledger, auto filed) { curator_->file(ledger, std::move(filed)); });
    return;
  }
  if (!curator_) throw Refusal(Code::range, "with --ephemeral there is no history");
  add_new(name, {Board(), make_engine("auto")}, source->filing.id, std::move(changed),
          [&](const auto& ledger, auto filed) {
            curator_->file_past(ledger, source, when, std::move(filed));
          });
}

LedgerPtr Tree::add_new(const std::string& name, Commit first, store::Id source, Changed changed,
                        const std::function<void(const LedgerPtr&, Archive::Written)>& file) {
  check_name(name);
  first.engine->admit(first.world);
  if (first.bytes() > commons_->allowance(0)) refuse_for_memory(commons_->allowance(0));
  const auto pending = std::make_shared<Pending>();
  LedgerPtr ledger =
      add(name, std::move(first), curator_ ? commons_->archive->new_id() : 0, source, pending);
  pending->changed = std::move(changed);
  if (!curator_) return ledger;
  file(ledger, [this, ledger, pending](const std::optional<Refusal>& failure) {
    if (failure) remove(ledger, *failure, pending);
    ledger->open(failure);
    pending->failure = ledger->failure();
  });
  return ledger;
}

LedgerPtr Tree::add(const std::string& name, Commit first, store::Id id, store::Id source,
                    const otp::Receipt& receipt) {
  // Held while the update is sent, so that updates arrive in the order of the changes.
  const std::scoped_lock lock(mutex_);
  if (ledgers_.contains(name)) {
    throw Refusal(Code::busy, fmt::format("there is already a universe {}", excerpt(name)));
  }
  if (ledgers_.size() >= limits::kUniverses) {
    throw Refusal(Code::limit, fmt::format("there are already {} universes", limits::kUniverses));
  }
  auto ledger = std::make_shared<Ledger>(name, std::move(first), commons_, id, source);
  ledgers_.emplace(name, ledger);
  system_->update_universes({.start = {universe_subtree(ledger)}, .receipt = receipt});
  return ledger;
}

void Tree::drop(const std::string& name, Changed changed, bool forever) {
  const LedgerPtr ledger = find(name);
  const auto pending = std::make_shared<Pending>();
  pending->changed = std::move(changed);
  const auto kept = std::make_shared<bool>(false);
  const auto finish = [this, ledger, pending, kept](const std::optional<Refusal>& failure) {
    pending->failure = failure;
    ledger->filing.removed = !failure;
    if (failure) return;
    spdlog::info("dropped {}; {}", ledger->name(),
                 *kept ? "undrop brings it back, for as long as --history has room"
                       : "it is not kept, and cannot be brought back");
    remove(ledger, Refusal(Code::unknown, "the universe was dropped"), pending);
  };
  if (!curator_) return finish({});
  const auto work = [ledger, forever, kept](store::Store& store) {
    ledger->filing.removed = true;
    const store::Id id = ledger->filing.id;
    if (forever) return store.remove(id);
    // A run is ahead of its stored head.
    if (ledger->is_stored()) {
      if (const CommitPtr last = ledger->last(); !last->ended) store.set_head(id, head_of(*last));
    }
    *kept = store.drop(id);
  };
  commons_->archive->write(true, work, finish);
}

void Tree::undrop(const std::string& name, const std::string& new_name, Changed changed) {
  if (!curator_) throw Refusal(Code::range, "with --ephemeral a dropped universe is not kept");
  check_name(new_name);
  if (!refusal_of([&] { find(new_name); })) {
    throw Refusal(Code::busy,
                  fmt::format("there is already a universe {}; give another name with as=NAME",
                              excerpt(new_name)));
  }
  // The ledger holds the name while the store looks for the universe, and gets its id then.
  const auto pending = std::make_shared<Pending>();
  const LedgerPtr ledger = add(new_name, {Board(), make_engine("auto")}, 0, 0, pending);
  pending->changed = std::move(changed);
  const auto work = [ledger, name](store::Store& store) {
    if (ledger->filing.removed) return;
    ledger->filing.id = ledger->filing.source = store.undrop(name, ledger->name()).value_or(0);
  };
  const auto load = [this, ledger, name, pending](std::optional<Refusal> failure) {
    if (!failure && ledger->filing.id == 0) {
      failure = Refusal(Code::unknown,
                        fmt::format("the store keeps no dropped universe {}; see list dropped=true",
                                    excerpt(name)));
    }
    ledger->when_loaded([ledger, pending] { pending->failure = ledger->failure(); });
    if (failure) {
      remove(ledger, *failure, pending);
      return ledger->open(failure);
    }
    spdlog::info("undropped {} as {}", name, ledger->name());
    curator_->recover(ledger, Curator::Occasion::undrop);
  };
  commons_->archive->write(true, work, load);
}

void Tree::remove(const LedgerPtr& ledger, const Refusal& why, const otp::Receipt& receipt) {
  ledger->close(why);
  const std::scoped_lock lock(mutex_);
  const auto found = ledgers_.find(ledger->name());
  if (found == ledgers_.end() || found->second != ledger) return;
  ledgers_.erase(found);
  system_->update_universes({.stop = {ledger->name()}, .receipt = receipt});
}

void Tree::crash(std::string_view path, Changed changed) {
  for (const cluster::WorkerPtr& worker : workers()) {
    const std::string prefix = kWorkersName + '/' + worker->name + '/';
    if (!path.starts_with(prefix)) continue;
    return commons_->cluster->in_background([=, there = std::string(path.substr(prefix.size()))] {
      changed(refusal_of([&] {
        cluster::Errand(worker, cluster::Order::crash, nullptr, store::Writer().text(there))
            .answer();
      }));
    });
  }
  const otp::Root& root = system_->root;
  if (!root.roster->find_path(path).actor) {
    throw Refusal(Code::unknown, fmt::format("no actor is running at {}; see tree", excerpt(path)));
  }
  const size_t slash = path.rfind('/');
  const caf::actor parent = slash == std::string_view::npos
                                ? root.actor
                                : root.roster->find_path(path.substr(0, slash)).actor;
  const auto pending = std::make_shared<Pending>();
  pending->changed = std::move(changed);
  if (parent) caf::anon_send(parent, otp::CrashChild{std::string(path.substr(slash + 1)), pending});
}

LedgerPtr Tree::find(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = ledgers_.find(name);
  if (found == ledgers_.end()) refuse_unknown(name);
  return found->second;
}

LedgerPtr Tree::find_loading(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = ledgers_.find(name);
  return found != ledgers_.end() && found->second->is_loading() ? found->second : nullptr;
}

std::vector<LedgerPtr> Tree::universes() const {
  const std::scoped_lock lock(mutex_);
  std::vector<LedgerPtr> all;
  all.reserve(ledgers_.size());
  for (const auto& [name, ledger] : ledgers_) all.push_back(ledger);
  return all;
}

size_t Tree::universe_count() const {
  const std::scoped_lock lock(mutex_);
  return ledgers_.size();
}

std::vector<cluster::WorkerPtr> Tree::workers() const {
  return commons_->cluster ? commons_->cluster->workers() : std::vector<cluster::WorkerPtr>();
}

std::string Tree::describe(const std::string& universe, size_t most) const {
  std::string lines = list_actors(*system_->root.roster, universe, most);
  for (const cluster::WorkerPtr& worker : workers())
    refusal_of([&] { lines += list_actors(worker); });
  return lines;
}

}  // namespace lifed
