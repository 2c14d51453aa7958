#pragma once

#include "commands/arguments.hpp"
#include "commands/client.hpp"
#include "commands/records.hpp"

namespace lifed {

/// One command being carried out: everything that its handler needs. The handler must either throw
/// a refusal, or make sure that `respond` is called.
class Call {
 public:
  Arguments args;
  Client& client;
  Responder respond;
  /// The universe that the command acts on. Empty unless the command's scope is `Scope::universe`.
  std::string universe_name;

  /// Looks up `universe_name`. Throws a refusal if there is no such universe, or if it failed to
  /// load.
  UniversePtr universe() const;
  /// The commit of that universe to read.
  CommitPtr commit() const { return client.commit_to_read(universe()); }
  /// Submits a request to the universe. If the request is refused, the refusal is the reply;
  /// otherwise `answer` makes the reply.
  void submit(Request request, std::function<void(const Responder&, Outcome&)> answer) const;
  /// Submits a request, and replies as `status` does.
  void submit_for_status(Request request) const;
  /// Returns a callback for the creation of the universe `name`. On success it switches the client
  /// to that universe, and replies as `status` does.
  Finished switch_to(std::string name) const;
};

/// The effort of finding a world's bounding box, as `status` must.
Effort effort_to_describe(const World& world);
/// The effort of visiting each of a world's live cells.
Effort effort_to_read(const World& world);

/// Returns a callback that replies `OK`, or with the failure that it is given.
Finished acknowledge(const Responder& respond);

/// The reply to `status`: `status_record`, and the number of the universe's jobs.
Record status_with_jobs(const Host& host, const std::string& universe, const Commit& commit);

void respond_with_status(const Responder& respond, std::string universe, CommitPtr commit);

}  // namespace lifed
