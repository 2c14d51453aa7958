#include "commands/call.hpp"

#include "server/session/session.hpp"

namespace lifed {
const Services& Responder::services() const { return session_->services(); }

void Responder::operator()(Reply reply) const {
  const bool bare = std::holds_alternative<Record>(reply) && std::get<Record>(reply).empty();
  send({encode(bare ? Word{"OK"} : std::move(reply), style_)});
}

void Responder::send(EncodedReplies replies) const {
  session_->services().on_io_thread(
      [session = session_, ticket = ticket_, replies = std::move(replies)]() mutable {
        session->complete(ticket, std::move(replies));
      });
}

void Responder::unless_refused(const std::function<void()>& work) const {
  if (const auto refusal = refusal_of(work)) (*this)(*refusal);
}

void Responder::compute(Effort effort, std::function<Reply()> make) const {
  auto work = [respond = *this, make = std::move(make)] {
    respond.unless_refused([&] { respond(make()); });
  };
  if (effort != Effort::instant) {
    session_->services().in_background(effort, std::move(work));
  } else {
    work();
  }
}

UniversePtr Call::universe() const {
  UniversePtr universe_state = services.tree.find(universe_name);
  if (const auto failure = universe_state->failure()) throw Refusal(*failure);
  return universe_state;
}

void Call::submit(Request request, std::function<void(const Responder&, Outcome&)> answer) const {
  universe()->submit(std::move(request),
                     [respond = respond, answer = std::move(answer)](Outcome outcome) {
                       if (outcome.refusal) {
                         respond(*outcome.refusal);
                       } else {
                         answer(respond, outcome);
                       }
                     });
}

void Call::submit_for_status(Request request) const {
  submit(std::move(request), [name = universe_name](const Responder& to, Outcome& outcome) {
    respond_with_status(to, name, std::move(outcome.after));
  });
}

Runtime::Changed Call::switch_to(std::string name) const {
  return [respond = respond, session = session.shared_from_this(),
          name = std::move(name)](const std::optional<Refusal>& failure) {
    if (failure) return respond(*failure);
    session->services().on_io_thread([=] {
      respond.unless_refused([&] {
        const CommitPtr last = session->services().tree.find(name)->last();
        session->universe.choose(name);
        respond_with_status(respond, name, last);
      });
    });
  };
}

void submit_strokes(UniverseState& universe_state, Strokes strokes, const Responder& first) {
  const size_t count = strokes.size();
  universe_state.submit(Edit{std::move(strokes)}, [first, count](const Outcome& outcome) {
    first.send(encode_results(outcome, count, first.style()));
  });
}

Effort effort_to_describe(const World& world) {
  return world.is_flat() && world.flat().region_count() <= 256 ? Effort::instant : Effort::brief;
}

Effort effort_to_read(const World& world) {
  if (!world.is_flat() || world.population() > 1'000'000) return Effort::lengthy;
  return world.population() > 10'000 ? Effort::brief : effort_to_describe(world);
}

void respond_with_status(const Responder& respond, std::string universe, CommitPtr commit) {
  const Effort effort = effort_to_describe(commit->world);
  respond.compute(effort, [universe = std::move(universe), commit = std::move(commit)] {
    return status_record(universe, *commit);
  });
}

}  // namespace lifed
