#pragma once

#include <optional>
#include <string>

namespace lifed {

/// Which universe a connection's commands act on. A wrong guess would destroy work, so wherever
/// the client's intent is in doubt, its commands are refused until it chooses again.
class UniverseChoice {
 public:
  /// Whether the connection has not yet tried to choose a universe.
  bool is_unchosen() const { return !name_ && doubt_.empty(); }
  /// The chosen universe. Empty if the choice is open, or is in doubt with no universe to read.
  const std::optional<std::string>& name() const { return name_; }
  /// The universe for a command to act on; `writes` says whether the command changes it. If a doubt
  /// forbids the command, throws an `unknown` refusal that gives the remedy.
  const std::string& name_for_command(bool writes) const;

  /// Chooses a universe for good, because the client's name is `universe=NAME`. A Redis library
  /// sends that name again on each of its connections.
  void fix(std::string name);
  /// Throws a `busy` refusal if `fix` has tied the connection to a universe other than `name`.
  void check_allowed(const std::string& name) const;
  /// Switches to a universe, and ends any doubt. If `fix` named another universe, this puts the
  /// choice in doubt instead.
  void choose(std::string name);
  /// Puts the choice in doubt until the next `choose`. Refusals quote `why` after "because".
  /// Meanwhile the connection may read the universe `readable`, if one is given, but may change
  /// none.
  void put_in_doubt(std::string why, std::optional<std::string> readable = {});

 private:
  std::optional<std::string> name_;
  std::optional<std::string> fixed_;
  std::string doubt_;  ///< Why the choice is in doubt. Empty if it is not.
};

}  // namespace lifed
