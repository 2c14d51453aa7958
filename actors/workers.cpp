// The workers actor, which is the daemon's end of the network. It admits workers, passes their
// answers on, and notices when one is lost.

#include <spdlog/spdlog.h>

#include <thread>

#include "actors/children.hpp"
#include "actors/remote/network.hpp"

namespace lifed {
namespace {

using cluster::WorkerPtr;

class Workers {
 public:
  Workers(otp::Self& self, std::shared_ptr<WorkersRecord> record)
      : self_(self), record_(std::move(record)), cluster_(*record_->cluster) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  /// Counts every worker as lost. The workers see this actor end, and join its successor.
  ~Workers() {
    for (const auto& [address, worker] : joined_) cluster_.lose(worker);
    record_->on_change();
  }

  caf::behavior behavior() {
    self_.set_down_handler([this](caf::down_msg& down) { on_down(down.source); });
    return {
        [this](WorkerMessage, uint64_t number, std::string& answer) {
          cluster_.bytes_exchanged += answer.size();
          if (const WorkerPtr worker = sender()) worker->on_answer(number, std::move(answer));
        },
        [this](Join, const std::string& version, const std::string& host, int32_t threads,
               uint64_t room) { on_join(version, host, threads, room); },
        [this](Leave) { on_leave(); },
        [this](otp::Start&) { return on_start(); },
    };
  }

 private:
  otp::Started on_start() {
    // After a crash, the old port takes a moment to close.
    for (int tries = record_->listened ? 100 : 1; tries > 0; --tries) {
      try {
        record_->options.port = publish(caf::actor(&self_), record_->options);
        record_->listened = true;
        return {};
      } catch (const std::runtime_error& failure) {
        record_->why_not_listening = failure.what();
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      }
    }
    if (record_->listened) throw std::runtime_error(record_->why_not_listening);
    return {};
  }

  WorkerPtr sender() const {
    const auto found = joined_.find(caf::actor_cast<caf::actor_addr>(self_.current_sender()));
    return found != joined_.end() ? found->second : nullptr;
  }

  void on_join(const std::string& version, std::string host, int threads, size_t room) {
    const auto remote = caf::actor_cast<caf::actor>(self_.current_sender());
    if (!remote) return;
    std::erase_if(host, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; });
    const std::string name = fmt::format("{:.64}-{}", host, ++record_->join_attempts);
    std::string why_not;
    if (version != record_->options.version) {
      why_not = fmt::format("the worker is lifed {}, and the daemon {}; they must be the same",
                            excerpt(version), excerpt(record_->options.version));
    } else if (joined_.size() >= limits::kWorkers) {
      why_not = fmt::format("there are already {} workers", limits::kWorkers);
    }
    if (!why_not.empty()) {
      spdlog::warn("refused worker {}: {}", name, why_not);
      self_.send(remote, Refused::value, why_not);
      return;
    }
    const auto worker = std::make_shared<cluster::Worker>(
        name, threads, room, [remote, &cluster = cluster_](uint64_t number, std::string order) {
          cluster.bytes_exchanged += order.size();
          caf::anon_send(remote, WorkerMessage::value, number, std::move(order));
        });
    joined_.emplace(remote.address(), worker);
    self_.monitor(remote);
    self_.send(remote, Welcome::value, name);
    cluster_.join(worker);
    announce(otp::Report::Event::start, *worker, "");
  }

  void on_leave() {
    const WorkerPtr worker = sender();
    if (!worker) return;
    cluster_.begin_leaving(worker);
    record_->on_change();
    self_.send(caf::actor_cast<caf::actor>(self_.current_sender()), Leave::value);
  }

  void on_down(const caf::actor_addr& address) {
    const auto gone = joined_.extract(address);
    if (!gone) return;
    const bool left = gone.mapped()->leaving;
    cluster_.lose(gone.mapped());
    announce(left ? otp::Report::Event::stop : otp::Report::Event::crash, *gone.mapped(),
             left ? "it has left" : "it was killed, frozen or cut off");
  }

  void announce(otp::Report::Event event, const cluster::Worker& worker,
                const std::string& reason) {
    const otp::Report report{event, kWorkersName + '/' + worker.name, reason};
    spdlog::log(event == otp::Report::Event::crash ? spdlog::level::err : spdlog::level::info, "{}",
                to_string(report));
    record_->on_report(report);
    record_->on_change();
  }

  otp::Self& self_;
  std::shared_ptr<WorkersRecord> record_;
  cluster::Cluster& cluster_;
  std::map<caf::actor_addr, WorkerPtr> joined_;
};

}  // namespace

caf::actor spawn_workers(const otp::ChildContext& parent, std::shared_ptr<WorkersRecord> record) {
  return parent.supervisor.spawn<otp::ActorShell<Workers>, caf::detached>(std::move(record));
}

}  // namespace lifed
