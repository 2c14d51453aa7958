#pragma once

#include "commands/arguments.hpp"
#include "commands/client.hpp"
#include "commands/records.hpp"

namespace lifed {

/// One command being carried out. Its handler either throws a refusal or sees that `respond` is
/// used.
class Call {
 public:
  Arguments args;
  Client& client;
  Responder respond;
  /// Of the universe that it acts on; empty unless its scope is a universe.
  std::string universe_name;

  /// Throws a refusal if there is no such universe, or it could not be loaded.
  UniversePtr universe() const;
  /// Hands a request to it, and replies with its refusal, or else through `answer`.
  void submit(Request request, std::function<void(const Responder&, Outcome&)> answer) const;
  /// The same, for the commands that reply as `status` does.
  void submit_for_status(Request request) const;
  /// Makes a new universe the connection's own, and replies as `status` does.
  Finished switch_to(std::string name) const;
};

/// Of finding a world's box.
Effort effort_to_describe(const World& world);
/// Of visiting each of its live cells.
Effort effort_to_read(const World& world);

/// Replies `OK`, or with the failure.
Finished acknowledge(const Responder& respond);

void respond_with_status(const Responder& respond, std::string universe, CommitPtr commit);

}  // namespace lifed
