#include "server/call.hpp"

#include "server/session.hpp"

namespace lifed {

void Responder::operator()(Reply reply) const {
  const bool bare = std::holds_alternative<Record>(reply) && std::get<Record>(reply).empty();
  session_->services().on_io_thread(
      [session = session_, ticket = ticket_,
       text = encode(bare ? Word{"OK"} : std::move(reply), style_)]() mutable {
        session->complete(ticket, std::move(text));
      });
}

void Responder::compute(bool heavy, std::function<Reply()> make) const {
  auto work = [respond = *this, make = std::move(make)] {
    try {
      respond(make());
    } catch (const Refusal& refusal) {
      respond(refusal);
    } catch (const std::bad_alloc&) {
      respond(out_of_memory());
    }
  };
  if (heavy) {
    session_->services().in_background(std::move(work));
  } else {
    work();
  }
}

LedgerPtr Call::universe() const { return services.tree.find(session.universe); }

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
  submit(std::move(request), [name = session.universe](const Responder& to, Outcome& outcome) {
    respond_with_status(to, name, std::move(outcome.after));
  });
}

Record status_record(const std::string& universe, const Commit& commit) {
  const Board& board = commit.board;
  return {{"universe", universe},
          {"generation", board.generation()},
          {"population", Count(board.population())},
          {"box", board.box()},
          {"rule", to_string(board.rule())},
          {"engine", std::string(commit.engine->name())},
          {"device", std::string("cpu")},
          {"running", Count(commit.run ? 1 : 0)},
          {"revision", Count(commit.revision)}};
}

Refusal stopped_early(const Outcome& outcome) {
  const Refusal& why = *outcome.refusal;
  if (!outcome.after) return why;
  return {why.code(), why.what() + ("; generation=" + outcome.after->board.generation().str())};
}

void respond_with_status(const Responder& respond, std::string universe, CommitPtr commit) {
  const bool heavy = is_large(commit->board);
  respond.compute(heavy, [universe = std::move(universe), commit = std::move(commit)] {
    return status_record(universe, *commit);
  });
}

}  // namespace lifed
