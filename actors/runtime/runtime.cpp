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

struct Runtime::System {
  explicit System(const Options& options) : actors(configured(options)) {}

  caf::actor_system_config& configured(const Options& options) {
    otp::configure_scheduler(config, options.threads);
    if (options.cluster) configure_network(config, *options.cluster);
    return config;
  }

  /// If `universes` is down the update is lost, and it finds the change in the ledgers instead.
  void update_universes(otp::Update update) const {
    if (const caf::actor universes = root.child_table->find(kUniversesName).actor) {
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
class Runtime::Pending {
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

Runtime::Runtime(Options options)
    : threads_(options.threads),
      context_(std::make_shared<SharedContext>()),
      system_(std::make_unique<System>(options)) {
  context_->tables = std::make_shared<TableMemory>(options.memory / 2);
  context_->tables->left_by_boards = [&context = *context_] {
    return context.memory - std::min(context.memory, context.copies() * context.board_bytes);
  };
  context_->memory = options.memory;
  context_->on_commit = std::move(options.on_commit);
  context_->make_engine = [this](std::string_view name) { return make_engine(name); };
  if (options.store) {
    context_->store_writer = std::make_shared<StoreWriter>(*options.store);
    curator_ = std::make_unique<Curator>(context_->store_writer);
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
  const RootChildren children{context_->store_writer, [this] { curator_->upkeep(universes()); },
                              gpu, system_->workers, [this] { return universes(); }};
  wait_for([&](const auto& started) {
    system_->root =
        otp::start_root(system_->actors, root_spec(children), on_report, on_completion(started));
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
  for (const auto& [id, name] : context_->store_writer->found())
    curator_->recover(add(name, {Board(), make_engine("auto")}, id, id, {}));
}

void Runtime::start_cluster(const NodeOptions& options, otp::Listener on_report) {
  auto& movers = system_->movers.emplace(4);
  context_->cluster = std::make_shared<cluster::Cluster>(
      options.least_bytes, context_->allowance(0),
      [&movers](auto work) { post(movers, std::move(work)); },
      [this] {
        std::vector<World> worlds;
        for (const UniversePtr& universe_state : universes())
          worlds.push_back(universe_state->last()->world);
        return worlds;
      });
  system_->workers = std::make_shared<WorkersRecord>(WorkersRecord{
      options, context_->cluster, std::move(on_report), [this] { on_workers_changed(); }});
}

void Runtime::on_workers_changed() {
  for (const UniversePtr& universe_state : universes()) {
    universe_state->wake();
    const auto failure = universe_state->failure();
    if (!failure || failure->code() != Code::limit || system_->stopped) continue;
    // It may fit now.
    const std::scoped_lock lock(mutex_);
    const auto found = universe_states_.find(universe_state->name());
    if (found == universe_states_.end() || found->second != universe_state) continue;
    found->second = std::make_shared<UniverseState>(
        universe_state->name(), Commit{Board(), make_engine("auto")}, context_,
        universe_state->filing.id, universe_state->filing.id);
    system_->update_universes(
        {.stop = {universe_state->name()}, .start = {universe_subtree(found->second)}});
    curator_->recover(found->second);
  }
}

uint16_t Runtime::cluster_port() const { return system_->workers->options.port; }

Runtime::~Runtime() { stop(); }

void Runtime::stop() {
  if (system_->stopped.exchange(true)) return;
  if (curator_) stop_storing();
  for (const UniversePtr& universe_state : universes()) universe_state->close(shutting_down());
  otp::ask_to_stop(system_->root.actor);
  system_->actors.await_all_actors_done();
}

void Runtime::stop_storing() {
  StoreWriter& store_writer = *context_->store_writer;
  std::vector<std::pair<UniversePtr, CommitPtr>> stored;
  for (const UniversePtr& universe_state : universes()) {
    const bool is_stored = universe_state->is_stored();
    CommitPtr last = universe_state->close(shutting_down());
    if (!is_stored || last->ended) continue;
    if (last->serial != universe_state->filing.noted)
      store_writer.note(universe_state, last, StoreWriter::Durability::grouped, {});
    stored.emplace_back(universe_state, std::move(last));
  }
  if (context_->cluster) {
    context_->cluster->stop();
    system_->movers->join();
  }
  curator_->stop();
  for (const auto& [universe_state, last] : stored) {
    if (!last->world.is_on_workers()) curator_->put_away(universe_state, last);
  }
  wait_for<std::optional<Refusal>>([&](const auto& written) { store_writer.probe(written); });
  store_writer.close();
}

size_t Runtime::table_bytes() const { return context_->tables->used; }

EnginePtr Runtime::make_engine(std::string_view name) const {
  if (name == "cells") return make_cells_engine();
  if (name == "hashlife") return std::make_shared<HashLifeEngine>(context_->tables, threads_);
  EnginePtr tiles =
      accelerator_ ? make_hybrid_engine(threads_, accelerator_) : make_tiles_engine(threads_);
  if (name == "auto" || name == "tiles") {
    EnginePtr local = name == "auto" ? make_auto_engine(tiles, context_->tables, threads_) : tiles;
    return context_->cluster ? cluster::make_cluster_engine(local, context_->cluster) : local;
  }
  throw Refusal(Code::unknown, fmt::format("the engines are {}, not {}",
                                           fmt::join(kEngineNames, ", "), excerpt(name)));
}

UniversePtr Runtime::create(const std::string& name, World world, EnginePtr engine,
                            Changed changed) {
  world = engine->adopt(world, {context_->allowance(0)});
  return add_new(name, {std::move(world), std::move(engine)}, 0, std::move(changed),
                 [this](const auto& universe_state, auto filed) {
                   curator_->file(universe_state, std::move(filed));
                 });
}

void Runtime::fork(const std::string& name, const UniversePtr& source, const store::When& when,
                   Changed changed) {
  const CommitPtr now = source->last();
  const bool present = !source->failure() &&
                       when.revision.value_or(now->revision) == now->revision &&
                       when.generation.value_or(now->world.generation()) == now->world.generation();
  if (present) {
    Commit copy{now->world, make_engine(now->engine->setting()), now->revision, {}, now->notes};
    add_new(name, std::move(copy), source->filing.id, std::move(changed),
            [this](const auto& universe_state, auto filed) {
              curator_->file(universe_state, std::move(filed));
            });
    return;
  }
  if (!curator_) throw Refusal(Code::range, "with --ephemeral there is no history");
  add_new(name, {Board(), make_engine("auto")}, source->filing.id, std::move(changed),
          [&](const auto& universe_state, auto filed) {
            curator_->file_past(universe_state, source, when, std::move(filed));
          });
}

UniversePtr Runtime::add_new(
    const std::string& name, Commit first, store::Id source, Changed changed,
    const std::function<void(const UniversePtr&, StoreWriter::Written)>& file) {
  check_name(name);
  first.engine->admit(first.world);
  if (first.bytes() > context_->allowance(0)) refuse_for_memory(context_->allowance(0));
  const auto pending = std::make_shared<Pending>();
  UniversePtr universe_state =
      add(name, std::move(first), curator_ ? context_->store_writer->new_id() : 0, source, pending);
  pending->changed = std::move(changed);
  if (!curator_) return universe_state;
  file(universe_state, [this, universe_state, pending](const std::optional<Refusal>& failure) {
    if (failure) remove(universe_state, *failure, pending);
    universe_state->open(failure);
    pending->failure = universe_state->failure();
  });
  return universe_state;
}

UniversePtr Runtime::add(const std::string& name, Commit first, store::Id id, store::Id source,
                         const Completion& completion) {
  // Held while the update is sent, so that updates arrive in the order of the changes.
  const std::scoped_lock lock(mutex_);
  if (universe_states_.contains(name)) {
    throw Refusal(Code::busy, fmt::format("there is already a universe {}", excerpt(name)));
  }
  if (universe_states_.size() >= limits::kUniverses) {
    throw Refusal(Code::limit, fmt::format("there are already {} universes", limits::kUniverses));
  }
  auto universe_state =
      std::make_shared<UniverseState>(name, std::move(first), context_, id, source);
  universe_states_.emplace(name, universe_state);
  system_->update_universes(
      {.start = {universe_subtree(universe_state)}, .completion = completion});
  return universe_state;
}

void Runtime::drop(const std::string& name, Changed changed, bool forever) {
  const UniversePtr universe_state = find(name);
  const auto pending = std::make_shared<Pending>();
  pending->changed = std::move(changed);
  const auto kept = std::make_shared<bool>(false);
  const auto finish = [this, universe_state, pending, kept](const std::optional<Refusal>& failure) {
    pending->failure = failure;
    universe_state->filing.removed = !failure;
    if (failure) return;
    spdlog::info("dropped {}; {}", universe_state->name(),
                 *kept ? "undrop brings it back, for as long as --history has room"
                       : "it is not kept, and cannot be brought back");
    remove(universe_state, Refusal(Code::unknown, "the universe was dropped"), pending);
  };
  if (!curator_) return finish({});
  const auto work = [universe_state, forever, kept](store::Store& store) {
    universe_state->filing.removed = true;
    const store::Id id = universe_state->filing.id;
    if (forever) return store.remove(id);
    // A run is ahead of its stored head.
    if (universe_state->is_stored()) {
      if (const CommitPtr last = universe_state->last(); !last->ended)
        store.set_head(id, head_of(*last));
    }
    *kept = store.drop(id);
  };
  context_->store_writer->write(true, work, finish);
}

void Runtime::undrop(const std::string& name, const std::string& new_name, Changed changed) {
  if (!curator_) throw Refusal(Code::range, "with --ephemeral a dropped universe is not kept");
  check_name(new_name);
  if (!refusal_of([&] { find(new_name); })) {
    throw Refusal(Code::busy,
                  fmt::format("there is already a universe {}; give another name with as=NAME",
                              excerpt(new_name)));
  }
  // The ledger holds the name while the store looks for the universe, and gets its id then.
  const auto pending = std::make_shared<Pending>();
  const UniversePtr universe_state = add(new_name, {Board(), make_engine("auto")}, 0, 0, pending);
  pending->changed = std::move(changed);
  const auto work = [universe_state, name](store::Store& store) {
    if (universe_state->filing.removed) return;
    universe_state->filing.id = universe_state->filing.source =
        store.undrop(name, universe_state->name()).value_or(0);
  };
  const auto load = [this, universe_state, name, pending](std::optional<Refusal> failure) {
    if (!failure && universe_state->filing.id == 0) {
      failure = Refusal(Code::unknown,
                        fmt::format("the store keeps no dropped universe {}; see list dropped=true",
                                    excerpt(name)));
    }
    universe_state->when_loaded(
        [universe_state, pending] { pending->failure = universe_state->failure(); });
    if (failure) {
      remove(universe_state, *failure, pending);
      return universe_state->open(failure);
    }
    spdlog::info("undropped {} as {}", name, universe_state->name());
    curator_->recover(universe_state, Curator::Occasion::undrop);
  };
  context_->store_writer->write(true, work, load);
}

void Runtime::remove(const UniversePtr& universe_state, const Refusal& why,
                     const Completion& completion) {
  universe_state->close(why);
  const std::scoped_lock lock(mutex_);
  const auto found = universe_states_.find(universe_state->name());
  if (found == universe_states_.end() || found->second != universe_state) return;
  universe_states_.erase(found);
  system_->update_universes({.stop = {universe_state->name()}, .completion = completion});
}

void Runtime::crash(std::string_view path, Changed changed) {
  for (const cluster::WorkerPtr& worker : workers()) {
    const std::string prefix = kWorkersName + '/' + worker->name + '/';
    if (!path.starts_with(prefix)) continue;
    return context_->cluster->in_background([=, there = std::string(path.substr(prefix.size()))] {
      changed(refusal_of([&] {
        cluster::WorkerRequest(worker, cluster::Order::crash, nullptr, store::Writer().text(there))
            .answer();
      }));
    });
  }
  const otp::Root& root = system_->root;
  if (!root.child_table->find_path(path).actor) {
    throw Refusal(Code::unknown, fmt::format("no actor is running at {}; see tree", excerpt(path)));
  }
  const size_t slash = path.rfind('/');
  const caf::actor parent = slash == std::string_view::npos
                                ? root.actor
                                : root.child_table->find_path(path.substr(0, slash)).actor;
  const auto pending = std::make_shared<Pending>();
  pending->changed = std::move(changed);
  if (parent) caf::anon_send(parent, otp::CrashChild{std::string(path.substr(slash + 1)), pending});
}

UniversePtr Runtime::find(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = universe_states_.find(name);
  if (found == universe_states_.end()) refuse_unknown(name);
  return found->second;
}

UniversePtr Runtime::find_loading(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = universe_states_.find(name);
  return found != universe_states_.end() && found->second->is_loading() ? found->second : nullptr;
}

std::vector<UniversePtr> Runtime::universes() const {
  const std::scoped_lock lock(mutex_);
  std::vector<UniversePtr> all;
  all.reserve(universe_states_.size());
  for (const auto& [name, universe_state] : universe_states_) all.push_back(universe_state);
  return all;
}

size_t Runtime::universe_count() const {
  const std::scoped_lock lock(mutex_);
  return universe_states_.size();
}

std::vector<cluster::WorkerPtr> Runtime::workers() const {
  return context_->cluster ? context_->cluster->workers() : std::vector<cluster::WorkerPtr>();
}

std::string Runtime::describe(const std::string& universe, size_t most) const {
  std::string lines = list_actors(*system_->root.child_table, universe, most);
  for (const cluster::WorkerPtr& worker : workers())
    refusal_of([&] { lines += list_actors(worker); });
  return lines;
}

}  // namespace lifed
