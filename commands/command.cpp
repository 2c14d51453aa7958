#include "commands/command.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>

#include "life/base/refusal.hpp"

namespace lifed {

std::span<const CommandGroup> command_groups() {
  static const std::array groups{edit_commands(),       time_commands(),    read_commands(),
                                 analysis_commands(),   history_commands(), tree_commands(),
                                 connection_commands(), view_commands(),    redis_commands()};
  return groups;
}

const Command& find_command(std::string_view name) {
  static const auto by_name = [] {
    boost::unordered_flat_map<std::string_view, Command> all;
    for (const CommandGroup& group : command_groups()) {
      for (Command command : group.commands) {
        command.scope = group.scope;
        command.writes = command.writes || group.writes;
        all.emplace(command.name, command);
      }
    }
    return all;
  }();
  constexpr size_t kLongerThanAnyName = 15;
  std::string lower(name.substr(0, kLongerThanAnyName));
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const auto found = by_name.find(lower);
  if (found != by_name.end()) return found->second;
  throw Refusal(Code::unknown, fmt::format("there is no command {}; try help", excerpt(name)));
}

std::string synopsis(const Command& command) {
  return fmt::format("{}{}{}", command.name, command.usage.empty() ? "" : " ", command.usage);
}

}  // namespace lifed
