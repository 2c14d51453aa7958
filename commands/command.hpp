#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The command table. One record for each command drives dispatch, `help` and the manual.

namespace lifed {

class Call;

/// A request: the name of a command, and then its arguments.
using Words = std::vector<std::string>;

/// Which of a connection's commands may be under way together. A universe keeps its edits in order,
/// and its ticks, so those need not wait for the reply to the one before.
enum class Pipelining { alone, strokes, edits, ticks };

/// What becomes of a command between `multi` and `exec`.
enum class InMulti { queued, run, refused };

/// What a command acts on. Those on a universe take `universe=NAME`, and wait while it is loading.
enum class Scope { universe, daemon, connection };

inline constexpr size_t kAnyNumber = std::numeric_limits<size_t>::max();

struct Command {
  std::string_view name;
  /// The arguments, as help shows them. Each `[key=...]` in it declares an option.
  std::string_view usage;
  std::string_view summary;
  std::string_view reply;
  void (*handler)(Call& call);
  size_t least = 0;  ///< The number of positional arguments.
  size_t most = 0;
  Pipelining pipelining = Pipelining::alone;
  /// A RESP2 client cannot tell replies from messages, so while subscribed it may send only these.
  bool while_subscribed = false;
  InMulti in_multi = InMulti::queued;
  bool allowed_before_auth = false;  ///< It may come before `auth`.
  bool chooses_universe = false;     ///< If it fails, the connection's choice is in doubt.
  bool writes = false;               ///< It changes its universe. Its group may say so too.
  Scope scope = Scope::daemon;       ///< Set from its group.
};

struct CommandGroup {
  std::string_view title;
  std::span<const Command> commands;
  Scope scope;
  bool writes = false;
};

CommandGroup edit_commands();
CommandGroup time_commands();
CommandGroup read_commands();
CommandGroup analysis_commands();
CommandGroup history_commands();
CommandGroup universe_commands();
CommandGroup view_commands();

/// The commands that need no sockets, actors or store, and so are the same in every host.
std::vector<CommandGroup> core_command_groups();

class CommandTable {
 public:
  explicit CommandTable(std::vector<CommandGroup> groups);

  std::span<const CommandGroup> groups() const { return groups_; }
  /// Ignores case. Throws an `unknown` refusal if there is no such command.
  const Command& find(std::string_view name) const;

 private:
  std::vector<CommandGroup> groups_;
  boost::unordered_flat_map<std::string_view, Command> by_name_;
};

/// `tick [N] [diff=true]`
std::string synopsis(const Command& command);

}  // namespace lifed
