#include "server/session/daemon_commands.hpp"

namespace lifed {
namespace {

const CommandTable& daemon_table() {
  static const CommandTable table([] {
    std::vector<CommandGroup> groups = core_command_groups();
    groups.insert(groups.end(), {actor_commands(), connection_commands(), redis_commands()});
    return groups;
  }());
  return table;
}

}  // namespace

std::span<const CommandGroup> command_groups() { return daemon_table().groups(); }

const Command& find_command(std::string_view name) { return daemon_table().find(name); }

}  // namespace lifed
