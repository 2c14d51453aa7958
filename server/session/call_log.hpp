#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "commands/universe_choice.hpp"
#include "life/base/stopwatch.hpp"

// Redis libraries send a call again when it times out or its connection drops, and a second `tick`
// would advance twice. So each library's connection keeps a log of its calls under way. When the
// client leaves without their replies, and a new connection from the same address begins with the
// same calls, the new one is given the logged replies and nothing runs again.

namespace lifed {

/// The other end of a connection.
struct Peer {
  std::string address;
  /// Whether the client has closed its end. It asks the socket, so it is never out of date.
  std::function<bool()> has_left;
};

/// The calls that one connection has begun since it was last idle, with their replies. A call is a
/// command, or a whole transaction. Only the sockets' thread may use it.
class CallLog {
 public:
  struct Call {
    size_t digest;        ///< A hash of the call's words.
    uint64_t ticket;      ///< The ticket of the call's first reply.
    uint64_t end_ticket;  ///< One past the ticket of its last reply.
    std::string reply{};
  };

  explicit CallLog(Peer peer) : peer_(std::move(peer)) {}

  /// Notes that the client's library resends only the calls that had no reply, and not a whole
  /// pipeline.
  void expect_only_unanswered_calls() { keeps_answered_calls_ = false; }

  // For the connection that writes the log.

  void add_call(Call call, const UniverseChoice& universe);
  /// Logs a reply. Replies must be added in the order of their tickets.
  void add_reply(uint64_t ticket, std::string_view text);
  /// Notes that all replies so far are being sent, and forgets the calls that the client will not
  /// resend. `idle` says that no call is under way or waiting.
  void note_sent(bool idle, const UniverseChoice& universe);
  /// Notes that the connection has ended, and that all of its calls are done.
  void close(UniverseChoice universe);

  // For a connection that may be resending.

  /// Claims the log for `peer`, and returns true, if the log's own client has left and `digest`
  /// matches the first call that it would resend. A claim lapses when the claimant's client leaves.
  bool claim(const Peer& peer, size_t digest, const UniverseChoice& universe);
  bool is_closed() const { return closed_.has_value(); }
  void when_closed(std::function<void()> ready) { on_close_ = std::move(ready); }
  /// Removes the first call and returns its reply, if the call has this digest. Otherwise clears
  /// the log.
  std::optional<std::string> take_reply(size_t digest);
  const UniverseChoice& last_universe() const { return last_universe_; }

  /// Whether the log can be deleted: it is closed, and is either empty or too old for a resend.
  bool has_expired() const;

 private:
  void clear();

  Peer peer_;
  bool keeps_answered_calls_ = true;
  std::deque<Call> calls_;
  size_t answered_ = 0;  ///< How many of `calls_` have all of their replies.
  size_t bytes_ = 0;
  bool overflowed_ = false;  ///< The replies outgrew the limit, so logging has stopped.
  bool lost_ = false;        ///< The client left before it had all replies.
  Stopwatch since_first_call_;
  std::optional<std::string> first_universe_;
  UniverseChoice last_universe_;
  std::optional<Stopwatch> closed_;
  std::optional<Peer> claimant_;
  std::function<void()> on_close_;
};

using CallLogPtr = std::shared_ptr<CallLog>;

}  // namespace lifed
