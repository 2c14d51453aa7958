#pragma once

#include "actors/gpu.hpp"
#include "actors/ledger.hpp"
#include "actors/messages.hpp"
#include "supervisor/supervisor.hpp"

// How each actor is started.

namespace lifed {

/// Writes what is waiting in the archive, and calls `upkeep` a few times a second.
caf::actor spawn_store(const otp::Family& family, std::shared_ptr<Archive> archive,
                       std::function<void()> upkeep);

/// Owns the GPU, for all universes.
caf::actor spawn_gpu(const otp::Family& family, std::shared_ptr<GpuRecord> record);

/// Orders a universe's jobs, and runs its rounds.
caf::actor spawn_universe(const otp::Family& family, LedgerPtr ledger);

/// Knows which cell actor has which patch.
caf::actor spawn_registry(const otp::Family& family);

/// Steps one patch.
caf::actor spawn_cell(const otp::Family& family);

/// Sends to a sibling, if it is running. If it is not, its restart will be announced.
template <class Message>
void tell(otp::Self& self, const otp::Roster& siblings, const std::string& name, Message message) {
  if (const caf::actor sibling = siblings.find(name).actor) self.send(sibling, std::move(message));
}

}  // namespace lifed
