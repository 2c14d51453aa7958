#pragma once

#include "commands/command.hpp"
#include "commands/reply.hpp"
#include "commands/universe_choice.hpp"
#include "universe/host.hpp"

namespace lifed {

class Responder;

/// How long a reply takes to make. In the daemon each kind has its own threads, so that no reply
/// waits behind a longer one.
enum class Effort { instant, brief, lengthy };

/// Whoever sends commands: a connection to the daemon, or a program that holds a `LocalHost`. This
/// is all that the core's handlers know of it. They run on the client's own thread.
class Client : public std::enable_shared_from_this<Client> {
 public:
  virtual ~Client() = default;

  // Any thread may call these.

  virtual Host& host() const = 0;
  /// For cells that have to be fetched or flattened in order to be read.
  virtual Budget budget() const = 0;
  virtual void deliver(const Responder& to, Reply reply) = 0;
  virtual void in_background(Effort effort, std::function<void()> work) = 0;
  virtual void on_own_thread(std::function<void()> work) = 0;

  // These are for the client's own thread.

  /// Submits the stroke of a `sow`, `reap` or `toggle`, and replies. The daemon gathers many.
  virtual void add_stroke(Stroke stroke, const Call& call);

  /// The name of the universe that a request acts on. Throws a refusal if that is in doubt.
  std::string universe_for(const Words& words, bool writes, Style style) const;
  /// To be called as a command begins. Returns the name of its universe, if it has one. A command
  /// that chooses a universe puts the choice in doubt here, and ends the doubt if it succeeds.
  std::string begin_command(const Command& command, const Words& words, Style style);

  UniverseChoice universe;
};

/// Where one request's reply goes. Use it exactly once, from any thread.
class Responder {
 public:
  /// The ticket is the client's own number for the request.
  Responder(std::shared_ptr<Client> client, uint64_t ticket, Style style)
      : client_(std::move(client)), ticket_(ticket), style_(style) {}

  Client& client() const { return *client_; }
  uint64_t ticket() const { return ticket_; }
  Style style() const { return style_; }
  void restyle(Style style) { style_ = style; }

  void operator()(Reply reply) const { client_->deliver(*this, std::move(reply)); }
  /// Does `work`, which sees to the reply. If that throws a refusal, the refusal is the reply.
  void unless_refused(const std::function<void()>& work) const;
  /// Replies with what `make` returns or throws.
  void compute(Effort effort, std::function<Reply()> make) const;

 private:
  std::shared_ptr<Client> client_;
  uint64_t ticket_;
  Style style_;
};

}  // namespace lifed
