#pragma once

#include <caf/actor_system_config.hpp>

// The actors' scheduler, which replaces CAF's own.

namespace lifed::otp {

/// Sets up an actor system to run on `threads` threads, with a scheduler made for short rounds.
void configure_scheduler(caf::actor_system_config& config, int threads);

}  // namespace lifed::otp
