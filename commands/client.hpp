#pragma once

#include "commands/command.hpp"
#include "commands/reply.hpp"
#include "commands/universe_choice.hpp"
#include "universe/host.hpp"

namespace lifed {

class Responder;

/// How long a reply takes to compute. An instant reply is computed in place, and a brief one, of a
/// few milliseconds, on one of a few threads. A lengthy one is a job, so no other reply waits for
/// it.
enum class Effort { instant, brief, lengthy };

/// A sender of commands: a connection to the daemon, or a program that holds a `LocalHost`. The
/// core commands' handlers know their client only through this class, and run on the client's own
/// thread.
class Client : public std::enable_shared_from_this<Client> {
 public:
  virtual ~Client() = default;

  // Any thread may call these.

  virtual Host& host() const = 0;
  /// Takes the reply to the request that `to` stands for.
  virtual void deliver(const Responder& to, Reply reply) = 0;
  /// Runs brief work without holding up the client's own thread.
  virtual void in_background(std::function<void()> work) = 0;
  virtual void on_own_thread(std::function<void()> work) = 0;

  // Only the client's own thread may use these.

  /// Submits the stroke of a `sow`, `reap` or `toggle`, and replies. The daemon overrides this to
  /// submit pipelined strokes as one batch.
  virtual void add_stroke(Stroke stroke, const Call& call);

  /// The commit that this client's reads of a universe see. Within a transaction that only reads,
  /// it stays the same.
  virtual CommitPtr commit_to_read(const UniversePtr& state) { return state->last(); }
  /// The transaction that holds a universe for this client, or 0.
  virtual Transaction transaction() const { return 0; }

  /// The name of the universe that a request acts on: its `universe=NAME`, or else the client's
  /// choice, or else `main`. Throws a refusal if the choice is in doubt.
  std::string universe_for(const Words& words, bool writes, Style style) const;
  /// Must be called before a command's handler. Returns the name of the universe that the command
  /// acts on, or an empty string if it acts on none. For a command that chooses a universe, this
  /// puts the client's choice in doubt; the handler ends the doubt if it succeeds.
  std::string begin_command(const Command& command, const Words& words, Style style);

  UniverseChoice universe;
};

/// Sends the reply to one request. It may be copied and used on any thread, but exactly one reply
/// must be sent.
class Responder {
 public:
  /// The ticket is the client's own number for the request.
  Responder(std::shared_ptr<Client> client, uint64_t ticket, Style style)
      : client_(std::move(client)), ticket_(ticket), style_(style) {}

  Client& client() const { return *client_; }
  uint64_t ticket() const { return ticket_; }
  Style style() const { return style_; }
  void restyle(Style style) { style_ = style; }
  /// Says what the request is, for the job that it may become.
  void describe(std::string_view command, std::string universe) {
    command_ = command;
    universe_ = std::move(universe);
  }
  std::string_view command() const { return command_; }

  void operator()(Reply reply) const { client_->deliver(*this, std::move(reply)); }
  /// Runs `work`, which is responsible for replying. If `work` throws a refusal, the refusal is the
  /// reply.
  void unless_refused(const std::function<void()>& work) const;
  /// Replies with the result of `make`, or with the refusal that it throws. Unless the effort is
  /// instant, `make` runs in the background.
  void compute(Effort effort, std::function<Reply(const Budget&)> make) const;

  /// What is to be done once a job is over. It is responsible for replying.
  using Sequel = std::move_only_function<void()>;
  /// Runs `work` as a job, with a budget that runs out if the job is stopped. If `work` throws a
  /// refusal, the refusal is the reply.
  void start_job(Stop stop,
                 std::function<Sequel(const Budget&, const ProgressListener&)> work) const;
  /// Returns a sequel that sends this reply.
  Sequel later(Reply reply) const;

 private:
  std::shared_ptr<Client> client_;
  uint64_t ticket_;
  Style style_;
  std::string_view command_;
  std::string universe_;
};

}  // namespace lifed
