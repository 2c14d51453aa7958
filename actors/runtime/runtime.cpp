#include "actors/runtime/runtime.hpp"

#include <spdlog/spdlog.h>

#include <caf/actor_system.hpp>

#include "actors/persistence/persistence.hpp"
#include "actors/remote/network.hpp"
#include "actors/runtime/job_threads.hpp"
#include "actors/runtime/listing.hpp"
#include "actors/runtime/root.hpp"
#include "cluster/cluster_engine.hpp"
#include "hybrid/hybrid_engine.hpp"
#include "life/base/wait.hpp"
#include "supervisor/scheduler.hpp"

namespace lifed {

struct Runtime::System {
  explicit System(const Options& options) : actors(configured(options)) {}

  caf::actor_system_config& configured(const Options& options) {
    otp::configure_scheduler(config, options.threads, options.spare_threads);
    if (options.cluster) configure_network(config, *options.cluster);
    return config;
  }

  caf::actor_system_config config;
  caf::actor_system actors;
  otp::Root root;
  std::shared_ptr<WorkersRecord> workers;
  JobThreads job_threads;
  std::atomic<bool> stopped = false;
};

Runtime::Runtime(Options options)
    : Host(std::make_shared<SharedContext>(options.threads, options.memory,
                                           options.store.has_value())),
      store_writer_(options.store ? std::make_shared<StoreWriter>(*options.store) : nullptr),
      system_(std::make_unique<System>(options)) {
  SharedContext& context = *shared_context();
  context.on_commit = std::move(options.on_commit);
  context.log = [](SharedContext::Severity severity, const std::string& text) {
    spdlog::log(
        severity == SharedContext::Severity::info ? spdlog::level::info : spdlog::level::warn, "{}",
        text);
  };
  const bool forced = options.gpu.use == GpuOptions::Use::always;
  const auto gpu = std::make_shared<GpuRecord>(options.gpu);
  if (options.gpu.use != GpuOptions::Use::never) {
    gpu->accelerator = std::make_shared<Accelerator>(forced);
    context.engines.make_tiles =
        std::bind_front(make_hybrid_engine, options.threads, gpu->accelerator);
  }
  const auto on_report = [this,
                          listener = std::move(options.on_report)](const otp::Report& report) {
    if (report.event == otp::Report::Event::restart) ++restarts_;
    if (listener) listener(report);
  };
  context.jobs.launch = std::bind_front(&JobThreads::launch, &system_->job_threads);
  context.jobs.on_crash = [on_report](const Job& job, const std::string& reason) {
    const otp::Report report{otp::Report::Event::crash, path_of(job), reason};
    spdlog::error("{}", to_string(report));
    on_report(report);
  };
  if (options.cluster) start_cluster(*options.cluster, on_report);
  if (store_writer_) {
    persistence_ =
        std::make_unique<Persistence>(StoreContext{shared_context(), store_writer_, cluster_});
    set_storage(persistence_.get());
  }

  const RootChildren children{store_writer_, [this] { persistence_->upkeep(universes()); }, gpu,
                              system_->workers, [this] { return universes(); }};
  wait_for([&](const auto& started) {
    system_->root =
        otp::start_root(system_->actors, root_spec(children), on_report, on_completion(started));
  });
  if (system_->workers && !system_->workers->listened) {
    stop();
    throw std::runtime_error(system_->workers->why_not_listening);
  }
  if (forced && !gpu->accelerator->lease()) {
    stop();
    throw std::runtime_error("cannot use the GPU: " + gpu->why_unusable);
  }
  if (!persistence_) return;
  for (const auto& [id, name] : store_writer_->found())
    persistence_->recover(add_to_load(name, persistence_->open_journal(id)));
}

Runtime::~Runtime() { stop(); }

void Runtime::stop() {
  if (system_->stopped.exchange(true)) return;
  if (persistence_) {
    persistence_->stop(universes(), [this] {
      if (cluster_) cluster_->stop();
      system_->job_threads.wait();
    });
  }
  for (const UniversePtr& universe : universes()) universe->close(shutting_down());
  otp::ask_to_stop(system_->root.actor);
  system_->actors.await_all_actors_done();
  system_->job_threads.wait();
}

/// If the `universes` supervisor is down, the update is lost. That is safe, because its successor
/// asks the host for the universes.
void Runtime::update_drivers(const std::string& stopped, const UniversePtr& started,
                             Completion completion) {
  otp::Update update{.completion = std::move(completion)};
  if (!stopped.empty()) update.stop = {stopped};
  if (started) update.start = {universe_subtree(started)};
  if (const caf::actor supervisor = system_->root.child_table->find(kUniversesName).actor)
    caf::anon_send(supervisor, std::move(update));
}

void Runtime::start_cluster(const NodeOptions& options, otp::Listener on_report) {
  cluster_ = std::make_shared<cluster::Cluster>(
      options.least_bytes, context().allowance(0),
      [&jobs = context().jobs](const std::function<void()>& work) {
        // The work must run, since a round waits for it.
        jobs.start(jobs.add({"move", {}, Stop::never}), work, [work](const Refusal&) { work(); });
      },
      [this] {
        std::vector<World> worlds;
        for (const UniversePtr& universe : universes()) worlds.push_back(universe->last()->world);
        return worlds;
      });
  shared_context()->engines.distribute = std::bind_back(cluster::make_cluster_engine, cluster_);
  system_->workers = std::make_shared<WorkersRecord>(
      WorkersRecord{options, cluster_, std::move(on_report), [this] { on_workers_changed(); }});
}

void Runtime::on_workers_changed() {
  for (const UniversePtr& universe : universes()) {
    universe->wake();
    const auto failure = universe->failure();
    if (!failure || failure->code() != Code::limit || system_->stopped) continue;
    // The universe was too large to load, and may fit on the present workers.
    const auto journal = persistence_->open_journal(stored(*universe).id);
    if (const UniversePtr again = add_to_load(universe->name(), journal, universe))
      persistence_->recover(again);
  }
}

std::vector<cluster::WorkerPtr> Runtime::workers() const {
  return cluster_ ? cluster_->workers() : std::vector<cluster::WorkerPtr>();
}

uint16_t Runtime::cluster_port() const { return system_->workers->options.port; }

std::string Runtime::describe(const std::string& universe, size_t most) const {
  std::string lines = list_actors(*system_->root.child_table, universe, most);
  for (const cluster::WorkerPtr& worker : workers())
    refusal_of([&] { lines += list_actors(worker); });
  return lines + list_jobs(context().jobs, universe, most);
}

void Runtime::crash(std::string_view path, Finished restarted) {
  for (const cluster::WorkerPtr& worker : workers()) {
    const std::string prefix = kWorkersName + '/' + worker->name + '/';
    if (!path.starts_with(prefix)) continue;
    return cluster_->in_background([=, there = std::string(path.substr(prefix.size()))] {
      restarted(refusal_of([&] {
        cluster::WorkerRequest(worker, cluster::Order::crash, nullptr, store::Writer().text(there))
            .answer();
      }));
    });
  }
  const otp::Root& root = system_->root;
  if (!root.child_table->find_path(path).actor)
    throw Refusal(Code::unknown, fmt::format("no actor is running at {}; see tree", excerpt(path)));
  const size_t slash = path.rfind('/');
  const caf::actor parent = slash == std::string_view::npos
                                ? root.actor
                                : root.child_table->find_path(path.substr(0, slash)).actor;
  const Completion back = on_completion([restarted = std::move(restarted)] { restarted({}); });
  if (parent) caf::anon_send(parent, otp::CrashChild{std::string(path.substr(slash + 1)), back});
}

}  // namespace lifed
