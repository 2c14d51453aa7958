#pragma once

#include <functional>
#include <memory>

#include "actors/runtime/runtime.hpp"
#include "commands/arguments.hpp"
#include "commands/records.hpp"
#include "server/session/call_log.hpp"
#include "server/session/rate.hpp"
#include "server/session/token.hpp"

namespace lifed {

class Channels;
class Session;

/// How long a reply takes to make. Each kind has its own threads, so that none waits behind a
/// longer.
enum class Effort { instant, brief, lengthy };

/// What all sessions of a daemon share.
struct Services {
  using Runner = std::function<void(std::function<void()>)>;

  Runtime& tree;
  Channels& channels;
  Runner on_io_thread;  ///< Sessions are touched on that thread alone.
  std::function<void(Effort, std::function<void()>)> in_background;
  Token token;
  Stopwatch uptime{};
  size_t clients = 0;
  uint64_t commands = 0;
  Rate command_rate{};
  Rate generation_rate{};
  std::vector<CallLogPtr> call_logs{};
  std::atomic<bool> stopping = false;

  /// For cells that have to be fetched to be read. It runs out when the daemon stops.
  Budget budget() const { return until_shutdown(stopping, tree.context().memory / 2); }
};

/// Where one request's reply goes. Use it exactly once, from any thread.
class Responder {
 public:
  Responder(std::shared_ptr<Session> session, uint64_t ticket, Style style)
      : session_(std::move(session)), ticket_(ticket), style_(style) {}

  uint64_t ticket() const { return ticket_; }
  Style style() const { return style_; }
  void restyle(Style style) { style_ = style; }

  const Services& services() const;

  void operator()(Reply reply) const;
  /// The encoded replies to this request and to those after it.
  void send(EncodedReplies replies) const;
  /// Does `work`, which sees to the reply, unless it throws a refusal.
  void unless_refused(const std::function<void()>& work) const;
  /// Replies with what `make` returns or throws.
  void compute(Effort effort, std::function<Reply()> make) const;

 private:
  std::shared_ptr<Session> session_;
  uint64_t ticket_;
  Style style_;
};

/// One command being carried out. Its handler either throws a refusal or sees that `respond` is
/// used.
class Call {
 public:
  Arguments args;
  Session& session;
  Services& services;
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
  Runtime::Changed switch_to(std::string name) const;
};

/// Of finding a world's box.
Effort effort_to_describe(const World& world);
/// Of visiting each of its live cells.
Effort effort_to_read(const World& world);

/// Replies to each of the strokes, whose requests came one after another.
void submit_strokes(UniverseState& universe_state, Strokes strokes, const Responder& first);

void respond_with_status(const Responder& respond, std::string universe, CommitPtr commit);

}  // namespace lifed
