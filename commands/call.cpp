#include "commands/call.hpp"

namespace lifed {

UniversePtr Call::universe() const {
  UniversePtr found = client.host().find(universe_name);
  if (const auto failure = found->failure()) throw Refusal(*failure);
  return found;
}

void Call::submit(Request request, std::function<void(const Responder&, Outcome&)> answer) const {
  if (auto* edit = std::get_if<Edit>(&request)) edit->command = respond.command();
  auto done = [respond = respond, answer = std::move(answer)](Outcome outcome) {
    outcome.refusal ? respond(*outcome.refusal) : answer(respond, outcome);
  };
  universe()->submit(std::move(request), std::move(done), client.transaction());
}

void Call::submit_for_status(Request request) const {
  submit(std::move(request), [name = universe_name](const Responder& to, Outcome& outcome) {
    respond_with_status(to, name, std::move(outcome.after));
  });
}

Finished Call::switch_to(std::string name) const {
  return [respond = respond, name = std::move(name)](const std::optional<Refusal>& failure) {
    if (failure) return respond(*failure);
    respond.client().on_own_thread([=] {
      respond.unless_refused([&] {
        const CommitPtr last = respond.client().host().find(name)->last();
        respond.client().universe.choose(name);
        respond_with_status(respond, name, last);
      });
    });
  };
}

Finished acknowledge(const Responder& respond) {
  return [respond](const std::optional<Refusal>& failure) {
    respond(failure ? Reply(*failure) : Record{});
  };
}

Effort effort_to_describe(const World& world) {
  return world.is_flat() && world.flat().region_count() <= 256 ? Effort::instant : Effort::brief;
}

Effort effort_to_read(const World& world) {
  if (!world.is_flat() || world.population() > 1'000'000) return Effort::lengthy;
  return world.population() > 10'000 ? Effort::brief : effort_to_describe(world);
}

Record status_with_jobs(const Host& host, const std::string& universe, const Commit& commit) {
  Record record = status_record(universe, commit);
  record.push_back({"jobs", Count(host.context().jobs.count(universe))});
  return record;
}

void respond_with_status(const Responder& respond, std::string universe, CommitPtr commit) {
  const Effort effort = effort_to_describe(commit->world);
  respond.compute(effort, [&host = respond.client().host(), universe = std::move(universe),
                           commit = std::move(commit)](const Budget&) {
    return status_with_jobs(host, universe, *commit);
  });
}

}  // namespace lifed
