#pragma once

#include <deque>
#include <map>
#include <memory>

#include "commands/call.hpp"
#include "server/protocol/encoding.hpp"
#include "server/protocol/parser.hpp"
#include "server/protocol/progress.hpp"
#include "server/session/daemon_commands.hpp"
#include "server/session/isolation.hpp"
#include "server/session/subscriptions.hpp"

namespace lifed {

[[noreturn]] void refuse_unauthenticated();

/// The protocol state of one client of the daemon, apart from its socket. Requests go in, and bytes
/// come out, with the replies in the order of their requests.
class Session final : public Client {
 public:
  /// `on_change` is called when there may be more output, or room for more requests.
  Session(Services& services, Peer peer, std::function<void()> on_change);

  Services& services() const { return services_; }

  Host& host() const override { return services_.runtime; }
  void deliver(const Responder& to, Reply reply) override;
  void in_background(std::function<void()> work) override {
    services_.in_background(std::move(work));
  }
  void on_own_thread(std::function<void()> work) override {
    services_.on_io_thread(std::move(work));
  }
  CommitPtr commit_to_read(const UniversePtr& state) override {
    return isolation_.commit_to_read(state);
  }
  Transaction transaction() const override { return isolation_.transaction(); }

  /// Whether the session can take another request. It cannot while a request waits its turn, or
  /// while too much is under way or unread.
  bool has_room() const;
  /// Reserves memory for a request that is still arriving, or throws a `limit` refusal.
  void expect_request(size_t bytes) { arriving_.reserve(2 * bytes); }
  void accept(Frame frame);
  /// Submits the strokes gathered so far. Call it when no more requests are at hand.
  void flush();
  /// The next bytes to send; empty if there are none now.
  std::string take_output();
  /// Called once a second. It tells a RESP3 client that has been waiting that the work goes on.
  void report_progress();

  /// Takes no more requests, and ends the subscriptions.
  void end();
  bool ended() const { return ended_; }
  /// Whether every request has been answered, and all replies have been taken.
  bool idle() const { return waiting_.empty() && replies_.empty() && output_.empty(); }
  /// Ends the session, whose transport has gone. Commands under way go on.
  void detach();

  /// Whether the client has given the token, or needs none.
  bool trusted() const { return trusted_; }
  /// Throws an `auth` refusal if the token is wrong. After a few wrong tokens the session ends.
  void authenticate(std::string_view token);

  /// Marks the client as a Redis library, which may send a call again on another connection.
  /// Returns the log of this session's calls.
  CallLog& expect_resends();

  /// Adds a stroke to a batch, which goes to the universe as one edit at the next `flush`.
  void add_stroke(Stroke stroke, const Call& call) override;

  /// Does nothing if the channel is subscribed to already.
  void subscribe(const std::string& channel, Style style);
  void unsubscribe(const std::string& channel) { subscriptions_.remove(channel); }
  void unsubscribe_all() { subscriptions_.clear(); }
  bool streams_lines() const { return subscriptions_.are_lines(); }
  std::vector<std::string> channels() const { return subscriptions_.channels(); }
  size_t channel_count() const { return subscriptions_.size(); }

  void begin_multi();
  /// Ends a `multi`. If `run` is set, it runs the queued requests and returns how many there are;
  /// otherwise it forgets them.
  size_t end_multi(bool run);

  Style resp_style = Style::resp2;
  /// The style set by `replies`. It overrides the style of each request's own framing.
  std::optional<Style> chosen_style;

 private:
  struct Waiting {
    Frame frame;
    const Command* command;  ///< Null if there is no such command.
    bool in_transaction = false;
  };
  struct StrokeBatch {
    UniversePtr universe;
    Responder first;
    Strokes strokes;
  };

  bool can_start() const;
  bool has_too_much_unread() const;
  void count_memory();
  void end_isolation_if_due();
  void start_waiting();
  void go_on();
  Style style_for(const Frame& frame) const;
  std::shared_ptr<Session> self() { return std::static_pointer_cast<Session>(shared_from_this()); }
  /// Passes on the replies to consecutive requests, of which the first has `ticket`. Any thread may
  /// call it.
  void send(uint64_t ticket, EncodedReplies replies);
  void complete(uint64_t ticket, EncodedReplies replies);
  std::function<void()> pause_requests();
  bool wait_for_universe(const Waiting& request);
  bool is_logged(const Waiting& request) const;
  size_t digest_of(const Waiting& request) const;
  bool wait_for_earlier_connection(const Waiting& request);
  bool log_or_replay(const Waiting& request, const Responder& respond);
  void start(Waiting request);
  void run(Waiting request, Responder respond);
  bool holds_transaction() const;
  std::string next_output();
  void queue(Waiting request);
  void emit(std::string text);

  Services& services_;
  std::function<void()> on_change_;
  bool ended_ = false;
  bool trusted_;
  int wrong_tokens_ = 0;
  bool paused_ = false;  ///< The next request waits for a universe, or an earlier connection.
  std::optional<StrokeBatch> stroke_batch_;

  /// Requests that have not started. There is more than one only after `exec`.
  std::deque<Waiting> waiting_;
  struct Multi {
    std::deque<Waiting> requests;
    size_t bytes = 0;
    size_t digest = 0;
    bool chooses_universe = false;
    bool spoiled = false;  ///< A queued request was refused, so none will run.
  };
  std::optional<Multi> multi_;
  /// A slot for each request from `first_ticket_` on. A slot is empty while its request is under
  /// way, and holds the reply while an earlier request is unfinished.
  std::deque<std::optional<std::string>> replies_;
  uint64_t first_ticket_ = 0;
  Pipelining pipelining_ = Pipelining::alone;
  size_t request_bytes_ = 0;  ///< The size of the requests begun since none was under way.

  std::deque<std::string> output_;
  size_t output_bytes_ = 0;
  size_t sending_bytes_ = 0;   ///< The size of what `take_output` returned last.
  size_t counted_unread_ = 0;  ///< This session's part of `Services::unread_bytes`.
  WorkingMemory memory_;       ///< Counts requests and replies.
  WorkingMemory arriving_;     ///< Counts the request that the parser has not finished.
  Subscriptions subscriptions_;
  uint64_t messages_from_ = 0;  ///< Messages wait for the replies before this ticket.
  /// The range of tickets in the last `exec`'s array. Nothing may come between those replies on the
  /// wire.
  uint64_t transaction_begin_ = 0;
  uint64_t transaction_end_ = 0;
  bool transaction_streams_ = false;  ///< The start of the array has been sent.
  Isolation isolation_;
  ProgressPushes progress_;
  std::string unsent_progress_;

  Peer peer_;
  CallLogPtr log_;          ///< Null unless the client is a Redis library.
  CallLogPtr earlier_log_;  ///< The log of the connection whose calls this one is resending.
  bool has_called_ = false;
};

/// For the handlers of the daemon's own commands, whose client is always a session.
inline Session& session_of(const Call& call) { return static_cast<Session&>(call.client); }

}  // namespace lifed
