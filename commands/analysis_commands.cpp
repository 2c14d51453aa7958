#include <array>

#include "commands/call.hpp"
#include "life/base/limits.hpp"

namespace lifed {

namespace {

/// Replies to a `settle` whose tick is over.
void answer_settle(const Responder& respond, const Commit& start, Settling plan,
                   const Outcome& outcome) {
  if (outcome.refusal) return respond(stopped_early(outcome));
  const World& world = outcome.after->world;
  if (outcome.after->revision != start.revision ||
      world.generation() != start.world.generation() + plan.generations) {
    return respond(stopped_early(
        {Refusal(Code::busy, "another client changed the universe meanwhile"), outcome.after}));
  }
  plan.record.push_back({"generation", world.generation()});
  plan.record.push_back({"population", world.population()});
  respond(std::move(plan.record));
}

/// Finds the lifespan on a copy of the cells, and then ticks the universe by exactly that much.
void settle(Call& call) {
  const uint64_t limit =
      call.args.count_option("limit", limits::kAnalysedGenerations).value_or(kSettleLimit);
  const UniversePtr universe = call.universe();
  const CommitPtr start = universe->last();
  if (start->run) throw Refusal(Code::busy, "the universe is running; pause it first");
  const auto look_ahead = [=, respond = call.respond, transaction = call.client.transaction()](
                              const Budget& budget, const ProgressListener& on_progress) {
    return [=, plan = plan_settling(start->world, limit, budget, on_progress)] {
      universe->submit(
          Tick{plan.generations},
          [=](const Outcome& outcome) { answer_settle(respond, *start, plan, outcome); },
          transaction);
    };
  };
  call.respond.start_job(Stop::pause, look_ahead);
}

void identify(Call& call) {
  const uint64_t limit =
      call.args.count_option("limit", limits::kAnalysedGenerations).value_or(kIdentifyLimit);
  call.respond.start_job(Stop::pause,
                         [limit, respond = call.respond, world = call.commit()->world](
                             const Budget& budget, const ProgressListener& on_progress) {
                           return respond.later(identify_record(world, limit, budget, on_progress));
                         });
}

void take_census(Call& call) {
  call.respond.start_job(Stop::pause, [respond = call.respond, world = call.commit()->world](
                                          const Budget& budget, const ProgressListener&) {
    return respond.later(census_list(world, budget));
  });
}

constexpr auto kAnalysisCommands = std::to_array<Command>({
    {.name = "settle",
     .usage = "[limit=100000]",
     .summary = "Ticks until only periodic and escaping objects are left, or advances `limit` "
                "generations if the pattern does not settle.",
     .reply = "`settled lifespan generation population`",
     .handler = settle,
     .writes = true},
    {"identify", "[limit=10000]",
     "Classifies the pattern, without changing it, if its period is at most `limit`.",
     "`kind period dx dy apgcode`", identify},
    {"census", "", "Counts the objects of a settled universe.", "list of `apgcode count`",
     take_census},
});

}  // namespace

CommandGroup analysis_commands() { return {"Analysis", kAnalysisCommands, Scope::universe}; }

}  // namespace lifed
