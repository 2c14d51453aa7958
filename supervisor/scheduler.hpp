#pragma once

#include <caf/actor_system_config.hpp>

// The actors' scheduler, which replaces CAF's own.

namespace lifed::otp {

/// Sets up an actor system to run on `threads` threads, with a scheduler made for short rounds.
/// The spare threads run actors only while all the others are held up by work that is not sliced.
void configure_scheduler(caf::actor_system_config& config, int threads, int spare_threads = 0);

}  // namespace lifed::otp
