#include "commands/client.hpp"

#include <fmt/format.h>

#include <ranges>

#include "commands/call.hpp"
#include "universe/memory.hpp"

namespace lifed {

void Client::add_stroke(Stroke stroke, const Call& call) {
  call.submit(Edit{Strokes{std::move(stroke)}}, [](const Responder& respond, Outcome& outcome) {
    const EditResult& result = outcome.results.front();
    respond(result.refusal ? Reply(*result.refusal) : edit_record(*outcome.after, result));
  });
}

std::string Client::universe_for(const Words& words, bool writes, Style style) const {
  for (const std::string& word : words | std::views::drop(1)) {
    if (auto named = universe_named_by(word)) return std::move(*named);
  }
  if (!universe.is_unchosen()) return universe.name_for_command(writes);
  // A Redis library opens new connections silently, so the client's `use` may have been sent on
  // another connection.
  if (is_resp(style) && host().universe_count() > 1) {
    throw Refusal(Code::unknown,
                  "this connection has named no universe, and there are several; add "
                  "universe=NAME to the command, or give the client the name universe=NAME");
  }
  return kMainUniverse;
}

std::string Client::begin_command(const Command& command, const Words& words, Style style) {
  const bool on_universe = command.scope == Scope::universe;
  std::string name = on_universe ? universe_for(words, command.writes, style) : "";
  if (command.chooses_universe) {
    // After a failed `fork`, its source can still be read and forked.
    universe.put_in_doubt(
        fmt::format("{} {} failed", command.name, excerpt(words.size() > 1 ? words[1] : "")),
        on_universe ? std::optional(name) : std::nullopt);
  }
  return name;
}

void Responder::unless_refused(const std::function<void()>& work) const {
  if (const auto refusal = refusal_of(work)) (*this)(*refusal);
}

void Responder::compute(Effort effort, std::function<Reply(const Budget&)> make) const {
  if (effort == Effort::lengthy) {
    return start_job(Stop::cancel, [respond = *this, make = std::move(make)](
                                       const Budget& budget, const auto& /*progress*/) {
      return respond.later(make(budget));
    });
  }
  auto work = [respond = *this, make = std::move(make)] {
    const Budget budget = budget_for_reading(respond.client().host().context());
    respond.unless_refused([&] { respond(make(budget)); });
  };
  effort == Effort::instant ? work() : client_->in_background(std::move(work));
}

void Responder::start_job(
    Stop stop, std::function<Sequel(const Budget&, const ProgressListener&)> work) const {
  SharedContext& context = client_->host().context();
  const JobPtr job = context.jobs.add({command_, universe_, stop});
  auto run = [&context, job, work = std::move(work)] {
    const Budget budget = budget_for_reading(context, [job] { job->check(); });
    Sequel sequel = work(budget, [job](double done) { job->progress = done; });
    job->finish();
    // A read that has finished may as well be answered. An analysis may go on to change the cells.
    if (job->spec.stop == Stop::pause) job->check();
    sequel();
  };
  context.jobs.start(job, std::move(run), *this);
}

Responder::Sequel Responder::later(Reply reply) const {
  return [respond = *this, reply = std::move(reply)]() mutable { respond(std::move(reply)); };
}

}  // namespace lifed
