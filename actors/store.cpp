#include "actors/children.hpp"

namespace lifed {
namespace {

/// From the store writer: writes are waiting.
using Wake = caf::atom_constant<caf::atom("wake")>;
using Upkeep = caf::atom_constant<caf::atom("upkeep")>;

constexpr std::chrono::milliseconds kUpkeepInterval{250};

/// The store actor. It runs the store writer's queued writes on a thread of its own, since they
/// wait for the disk. Writes that arrive meanwhile share the next transaction.
class StoreActor {
 public:
  StoreActor(otp::Self& self, std::shared_ptr<StoreWriter> store_writer,
             std::function<void()> upkeep)
      : self_(self), store_writer_(std::move(store_writer)), upkeep_(std::move(upkeep)) {}

  caf::behavior behavior() {
    return {
        [this](Wake) { store_writer_->write_waiting(); },
        [this](Upkeep) {
          upkeep_();
          wait_for_upkeep();
        },
        [this](otp::Start&) { return on_start(); },
    };
  }

 private:
  otp::Started on_start() {
    store_writer_->attach([self = self_.address()] {
      if (const auto actor = caf::actor_cast<caf::actor>(self)) caf::anon_send(actor, Wake::value);
    });
    store_writer_->write_waiting();
    wait_for_upkeep();
    return {};
  }

  void wait_for_upkeep() { self_.delayed_send(&self_, kUpkeepInterval, Upkeep::value); }

  otp::Self& self_;
  std::shared_ptr<StoreWriter> store_writer_;
  std::function<void()> upkeep_;
};

}  // namespace

caf::actor spawn_store(const otp::ChildContext& parent, std::shared_ptr<StoreWriter> store_writer,
                       std::function<void()> upkeep) {
  return parent.supervisor.spawn<otp::ActorShell<StoreActor>, caf::detached>(
      std::move(store_writer), std::move(upkeep));
}

}  // namespace lifed
