#pragma once

#include <optional>
#include <string>

namespace lifed {

/// Which universe a connection's commands act on. A wrong guess would destroy work, so wherever
/// the client's intent is in doubt, its commands are refused until it chooses again.
class UniverseChoice {
 public:
  /// Whether the connection has yet to try to choose.
  bool is_open() const { return !name_ && doubt_.empty(); }
  /// Empty if the choice is open, or the connection is in no universe.
  const std::optional<std::string>& name() const { return name_; }
  /// The name for a command, which may be one that `writes`. Throws an `unknown` refusal, with the
  /// remedy, if the choice is in doubt.
  const std::string& name_for_command(bool writes) const;

  /// Chooses by the client's name, which a library sends again on each of its connections.
  void fix(std::string name);
  /// Throws a `busy` refusal if the client's name has fixed another universe.
  void check_allowed(const std::string& name) const;
  void choose(std::string name);
  /// Puts the choice in doubt until the next `choose`. `why` completes "because ...". Meanwhile the
  /// connection may read the universe `readable`, if there is one, but change none.
  void put_in_doubt(std::string why, std::optional<std::string> readable = {});

 private:
  std::optional<std::string> name_;
  std::optional<std::string> fixed_;
  std::string doubt_;
};

}  // namespace lifed
