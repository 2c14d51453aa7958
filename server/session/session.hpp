#pragma once

#include <deque>
#include <map>
#include <memory>

#include "commands/call.hpp"
#include "server/protocol/encoding.hpp"
#include "server/protocol/parser.hpp"
#include "server/protocol/progress.hpp"
#include "server/session/channels.hpp"
#include "server/session/daemon_commands.hpp"

namespace lifed {

[[noreturn]] void refuse_unauthenticated();

/// One client's conversation, with no socket: requests go in, and bytes come out, replies in the
/// order of their requests.
class Session final : public Client {
 public:
  /// `on_change` is called when there may be more output, or room for more requests.
  Session(Services& services, Peer peer, std::function<void()> on_change);

  Services& services() const { return services_; }

  Host& host() const override { return services_.runtime; }
  Budget budget() const override { return services_.budget(); }
  void deliver(const Responder& to, Reply reply) override;
  void in_background(Effort effort, std::function<void()> work) override {
    services_.in_background(effort, std::move(work));
  }
  void on_own_thread(std::function<void()> work) override {
    services_.on_io_thread(std::move(work));
  }

  /// False while a request waits its turn, or too much is under way or unread.
  bool has_room() const;
  void accept(Frame frame);
  /// No more requests are coming just now.
  void flush();
  /// The next bytes to send; empty if there are none now.
  std::string take_output();
  /// Called once a second. It tells a RESP3 client that has been waiting that the work goes on.
  void report_progress();

  /// Takes no more requests, and ends the subscriptions.
  void end();
  bool ended() const { return ended_; }
  /// Whether every request has had its reply taken.
  bool idle() const { return waiting_.empty() && replies_.empty() && output_.empty(); }
  /// Ends the session, whose transport has gone. Commands under way go on.
  void detach();

  /// Whether it has given the token, or needs none.
  bool trusted() const { return trusted_; }
  /// Throws an `auth` refusal if the token is wrong. After a few of those the session ends.
  void authenticate(std::string_view token);

  /// The client is a Redis library, which may send a call again on another connection.
  CallLog& expect_resends();

  /// Strokes that come together go to the universe together, at the next `flush`.
  void add_stroke(Stroke stroke, const Call& call) override;

  /// Does nothing if the channel is subscribed to already.
  void subscribe(const std::string& channel, Style style);
  void unsubscribe(const std::string& channel) { subscriptions_.erase(channel); }
  void unsubscribe_all() { subscriptions_.clear(); }
  /// Whether it has subscribed in a style for `nc`, which listens on after its input has ended.
  bool streams_lines() const;
  std::vector<std::string> channels() const;
  size_t channel_count() const { return subscriptions_.size(); }

  void begin_multi();
  /// Runs the queued requests or forgets them, and returns their number.
  size_t end_multi(bool run);

  Style resp_style = Style::resp2;
  /// Stands in for the style of each request's own framing.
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
  struct Feed {
    std::unique_ptr<Subscription> subscription;
    Style style;
  };

  bool can_start() const;
  void start_waiting();
  void go_on();
  Style style_for(const Frame& frame) const;
  std::shared_ptr<Session> self() { return std::static_pointer_cast<Session>(shared_from_this()); }
  /// Any thread may call this, with the replies to a request and to those after it.
  void send(uint64_t ticket, EncodedReplies replies);
  void complete(uint64_t ticket, EncodedReplies replies);
  std::function<void()> pause_requests();
  bool wait_for_loading(const Frame& frame);
  bool is_logged(const Waiting& request) const;
  size_t digest_of(const Waiting& request) const;
  bool wait_for_earlier_connection(const Waiting& request);
  bool log_or_replay(const Waiting& request, const Responder& respond);
  void start(Waiting request);
  void run(Waiting request, const Responder& respond);
  bool holds_transaction() const;
  std::string take_messages();
  void queue(Waiting request);
  void emit(std::string text);

  Services& services_;
  std::function<void()> on_change_;
  bool ended_ = false;
  bool trusted_;
  int wrong_tokens_ = 0;
  bool paused_ = false;  ///< The next request waits for a universe, or an earlier connection.
  std::optional<StrokeBatch> stroke_batch_;

  /// More than one only after `exec`.
  std::deque<Waiting> waiting_;
  struct Multi {
    std::deque<Waiting> requests;
    size_t bytes = 0;
    size_t digest = 0;
    bool chooses_universe = false;
    bool spoiled = false;  ///< One was refused, so none will run.
  };
  std::optional<Multi> multi_;
  /// One for each request under way, and for those done out of turn.
  std::deque<std::optional<std::string>> replies_;
  uint64_t first_ticket_ = 0;
  Pipelining pipelining_ = Pipelining::alone;
  size_t request_bytes_ = 0;  ///< Of the requests begun since none was under way.

  std::deque<std::string> output_;
  size_t output_bytes_ = 0;
  std::map<std::string, Feed> subscriptions_;
  uint64_t messages_from_ = 0;  ///< Messages wait for the replies before this ticket.
  std::string last_served_;
  /// The tickets of the last `exec`'s array. Nothing may come between them on the wire.
  uint64_t transaction_begin_ = 0;
  uint64_t transaction_end_ = 0;
  bool transaction_streams_ = false;  ///< The start of the array has been sent.
  ProgressPushes progress_;
  std::string unsent_progress_;

  Peer peer_;
  CallLogPtr log_;          ///< Null unless the client is a Redis library.
  CallLogPtr earlier_log_;  ///< Of the connection whose calls this one is resending.
  bool has_called_ = false;
};

/// For the handlers of the daemon's own commands, whose client is always a session.
inline Session& session_of(const Call& call) { return static_cast<Session&>(call.client); }

}  // namespace lifed
