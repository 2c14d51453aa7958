// A worker's end of the network. The worker steps its shards in a `Runtime` of its own, as a daemon
// would.

#include "actors/runtime/worker_node.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <caf/actor_system.hpp>
#include <caf/scoped_actor.hpp>

#include "actors/persistence/replay.hpp"
#include "actors/remote/network.hpp"
#include "actors/runtime/runtime.hpp"
#include "cluster/shard_store.hpp"
#include "life/base/stopwatch.hpp"
#include "life/base/wait.hpp"

namespace lifed {
namespace {

using namespace std::chrono_literals;

const std::string kShardsName = "shards";

/// Steps shards one at a time, each on all threads.
class ShardStepper {
 public:
  ShardStepper(int threads, const GpuOptions& gpu) : runtime_({.threads = threads, .gpu = gpu}) {
    wait_for<std::optional<Refusal>>([this](const auto& created) {
      state_ = runtime_.create(kShardsName, Board(), "tiles", created);
    });
  }

  cluster::ShardStore::Actors actors() {
    return {
        [this](const Board& board, const Count& generations) { return step(board, generations); },
        [this] { return runtime_.describe("", std::numeric_limits<size_t>::max()); },
        [this](const std::string& path) {
          wait_for<std::optional<Refusal>>([&](const auto& back) { runtime_.crash(path, back); });
        }};
  }

  /// Frees the last shard that was stepped.
  void clear() { step(Board(), 0); }

 private:
  Board step(const Board& board, const Count& generations) {
    const std::scoped_lock lock(mutex_);
    const EnginePtr engine = state_->last()->engine;
    return step_in(*state_, {board, engine}, board.generation() + generations).world.flat();
  }

  /// Guards the universe `state_` for the whole of a step, since it holds one shard at a time.
  std::mutex mutex_;
  Runtime runtime_;
  UniversePtr state_;
};

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return {name.data(), std::strcspn(name.data(), ".")};
}

struct JoinRefused : std::runtime_error {
  using runtime_error::runtime_error;
};

/// One connection to the daemon, from joining until it ends. Its shards end with it, so a worker
/// that joins again cannot bring stale cells back.
class DaemonConnection {
 public:
  DaemonConnection(caf::actor_system& system, const NodeOptions& options, int threads,
                   size_t memory, ShardStepper& stepper)
      : self_(system),
        daemon_(connect(system, options)),
        stepper_(stepper),
        shard_store_(memory, stepper.actors()) {
    self_->monitor(daemon_);
    self_->send(daemon_, Join::value, options.version, host_name(), int32_t{threads},
                uint64_t{shard_store_.room()});
  }

  void serve(const std::function<bool()>& wants_to_stop) {
    std::optional<Stopwatch> leaving;
    while (connected_ && !(released_ && shard_store_.empty())) {
      if (!leaving && wants_to_stop()) {
        spdlog::info("handing the shards back");
        self_->send(daemon_, Leave::value);
        leaving.emplace();
      }
      if (leaving && leaving->seconds() > limits::kLeavingSeconds) {
        spdlog::warn("the daemon has found no room for the shards; it has them in its store");
        return;
      }
      receive();
    }
  }

 private:
  void receive() {
    self_->receive(
        [this](WorkerMessage, uint64_t number, std::string& order) {
          take(number, std::move(order));
        },
        [](Welcome, const std::string& name) { spdlog::info("joined as {}", name); },
        [](Refused, const std::string& why) { throw JoinRefused("the daemon refuses: " + why); },
        [this](Leave) { released_ = true; },
        [this](const caf::down_msg&) {
          spdlog::warn("lost the daemon");
          connected_ = false;
        },
        caf::after(50ms) >> [] {});
  }

  void take(uint64_t number, std::string order) {
    // Order number 0 is a release, which has no answer. It runs at once, to make room for the
    // orders after it.
    if (number == 0) {
      shard_store_.carry_out(std::move(order));
      if (shard_store_.empty()) post(request_threads_, [this] { stepper_.clear(); });
      return;
    }
    post(request_threads_, [this, number, order = std::move(order)]() mutable {
      caf::send_as(caf::actor(self_), daemon_, WorkerMessage::value, number,
                   shard_store_.carry_out(std::move(order)));
    });
  }

  caf::scoped_actor self_;
  caf::actor daemon_;
  ShardStepper& stepper_;
  cluster::ShardStore shard_store_;
  bool connected_ = true;
  bool released_ = false;  ///< The daemon has acknowledged `Leave`.
  boost::asio::thread_pool request_threads_{4};
};

}  // namespace

void work_for(const NodeOptions& daemon, int threads, size_t memory, const GpuOptions& gpu,
              const std::function<bool()>& wants_to_stop) {
  ShardStepper stepper(threads, gpu);
  for (std::string complaint; !wants_to_stop();) {
    caf::actor_system_config config;
    config.set("scheduler.max-threads", 1).set("scheduler.policy", caf::atom("sharing"));
    configure_network(config, daemon);
    caf::actor_system system(config);
    try {
      DaemonConnection(system, daemon, threads, memory, stepper).serve(wants_to_stop);
      stepper.clear();
      complaint.clear();
    } catch (const JoinRefused&) {
      throw;
    } catch (const std::runtime_error& failure) {
      if (std::exchange(complaint, failure.what()) != complaint)
        spdlog::warn("cannot join {}:{}: {}. Trying on", daemon.host, daemon.port, complaint);
    }
    if (!wants_to_stop()) std::this_thread::sleep_for(300ms);
  }
}

}  // namespace lifed
