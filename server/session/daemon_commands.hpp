#pragma once

#include "commands/command.hpp"

// The daemon's command table: the core's commands, and those about actors and connections.

namespace lifed {

CommandGroup actor_commands();
CommandGroup connection_commands();
CommandGroup redis_commands();

std::span<const CommandGroup> command_groups();

/// Looks a command up, ignoring case. Throws an `unknown` refusal if there is no such command.
const Command& find_command(std::string_view name);

}  // namespace lifed
