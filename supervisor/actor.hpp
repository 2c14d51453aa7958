#pragma once

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/event_based_actor.hpp>
#include <caf/send.hpp>
#include <optional>
#include <string>

#include "life/base/completion.hpp"
#include "supervisor/policy.hpp"

// What every supervised actor has in common.

namespace lifed::otp {

using Self = caf::event_based_actor;

/// A supervisor sends this to a child whose spec has `confirms_start`. The child answers with
/// `Started`.
struct Start {
  Completion completion;
};
struct Started {};

/// Makes any actor throw, as a bug would.
struct Crash {};

caf::error crash_reason(const std::string& text);
caf::error shutdown_reason(const std::string& text = "shutdown");
Exit classify(const caf::error& reason);
std::string describe(const caf::error& reason);

/// Tells an actor to shut down, from outside any actor or from one that is ending.
void ask_to_stop(const caf::actor& actor);

/// Replaces CAF's default handlers, under which an exception's text goes to standard output and an
/// unexpected message kills its sender. With these, either one crashes the actor itself, with a
/// reason.
void install_handlers(Self& self);

/// Runs a plain class as an actor. `State` is constructed from `(Self&, args...)`, and must have a
/// `behavior()`. It is destroyed as the actor ends, on the actor's own thread. If that were left to
/// the actor's last reference, it could happen on the thread of CAF's clock, where releasing other
/// actors deadlocks.
template <class State>
class ActorShell final : public Self {
 public:
  template <class... Args>
  explicit ActorShell(caf::actor_config& config, Args&&... args)
      : Self(config), state_(std::in_place, *this, std::forward<Args>(args)...) {}

  caf::behavior make_behavior() override {
    install_handlers(*this);
    return state_->behavior();
  }

  resume_result resume(caf::execution_unit* thread, size_t messages) override {
    // An actor whose messages each take long can limit how many it handles before others get a
    // turn.
    if constexpr (requires { State::kMessagesInTurn; }) messages = State::kMessagesInTurn;
    return Self::resume(thread, messages);
  }

  void on_exit() override { state_.reset(); }

 private:
  std::optional<State> state_;
};

/// Spawns a `ActorShell<State>`, which first runs when it has a message.
template <class State, class Spawner, class... Args>
caf::actor spawn(Spawner& spawner, Args&&... args) {
  return spawner.template spawn<ActorShell<State>, caf::lazy_init>(std::forward<Args>(args)...);
}

}  // namespace lifed::otp

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::otp::Start)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::otp::Started)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::otp::Crash)
