#include "actors/children.hpp"

namespace lifed {
namespace {

/// From the archive: writes are waiting.
using Wake = caf::atom_constant<caf::atom("wake")>;
using Upkeep = caf::atom_constant<caf::atom("upkeep")>;

constexpr std::chrono::milliseconds kUpkeepInterval{250};

/// Waits for the disk, on a thread of its own. What arrives meanwhile goes in the next commit
/// together.
class StoreActor {
 public:
  StoreActor(otp::Self& self, std::shared_ptr<Archive> archive, std::function<void()> upkeep)
      : self_(self), archive_(std::move(archive)), upkeep_(std::move(upkeep)) {}

  caf::behavior behavior() {
    return {
        [this](Wake) { archive_->write_waiting(); },
        [this](Upkeep) {
          upkeep_();
          wait_for_upkeep();
        },
        [this](otp::Start&) { return on_start(); },
    };
  }

 private:
  otp::Started on_start() {
    archive_->attach([self = self_.address()] {
      if (const auto actor = caf::actor_cast<caf::actor>(self)) caf::anon_send(actor, Wake::value);
    });
    archive_->write_waiting();
    wait_for_upkeep();
    return {};
  }

  void wait_for_upkeep() { self_.delayed_send(&self_, kUpkeepInterval, Upkeep::value); }

  otp::Self& self_;
  std::shared_ptr<Archive> archive_;
  std::function<void()> upkeep_;
};

}  // namespace

caf::actor spawn_store(const otp::Family& family, std::shared_ptr<Archive> archive,
                       std::function<void()> upkeep) {
  return family.supervisor.spawn<otp::Host<StoreActor>, caf::detached>(std::move(archive),
                                                                       std::move(upkeep));
}

}  // namespace lifed
