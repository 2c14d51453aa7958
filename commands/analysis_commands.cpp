#include <array>

#include "commands/call.hpp"
#include "life/base/limits.hpp"

namespace lifed {

namespace {

/// The client's budget, extended so that it also stops the work when the universe is paused.
Budget pausable(const Call& call, const UniversePtr& universe) {
  Budget budget = call.client.budget();
  budget.on_use = [universe, pauses = universe->pauses(), inner = budget.on_use](size_t used) {
    if (inner) inner(used);
    if (universe->pauses() != pauses) throw Refusal(Code::paused, "the analysis was paused");
  };
  return budget;
}

/// Finds on a copy how many generations the pattern needs to settle, and then ticks the universe by
/// that many.
void settle(Call& call) {
  const uint64_t limit =
      call.args.count_option("limit", limits::kAnalysedGenerations).value_or(kSettleLimit);
  const UniversePtr universe = call.universe();
  const CommitPtr start = universe->last();
  if (start->run) throw Refusal(Code::busy, "the universe is running; pause it first");
  call.client.in_background(
      Effort::lengthy, [=, respond = call.respond, budget = pausable(call, universe)] {
        respond.unless_refused([&] {
          const Settling plan = plan_settling(start->world, limit, budget);
          universe->submit(Tick{plan.generations}, [=](const Outcome& outcome) {
            if (outcome.refusal) return respond(stopped_early(outcome));
            const World& world = outcome.after->world;
            if (outcome.after->revision != start->revision ||
                world.generation() != start->world.generation() + plan.generations) {
              return respond(stopped_early(
                  {Refusal(Code::busy, "another client changed the universe meanwhile"),
                   outcome.after}));
            }
            Record record = plan.record;
            record.insert(record.end(),
                          {{"generation", world.generation()}, {"population", world.population()}});
            respond(std::move(record));
          });
        });
      });
}

void identify(Call& call) {
  const uint64_t limit =
      call.args.count_option("limit", limits::kAnalysedGenerations).value_or(kIdentifyLimit);
  const UniversePtr universe = call.universe();
  call.respond.compute(Effort::lengthy,
                       [limit, world = universe->last()->world, budget = pausable(call, universe)] {
                         return identify_record(world, limit, budget);
                       });
}

void take_census(Call& call) {
  const UniversePtr universe = call.universe();
  call.respond.compute(Effort::lengthy,
                       [world = universe->last()->world, budget = pausable(call, universe)] {
                         return census_list(world, budget);
                       });
}

constexpr auto kCommands = std::to_array<Command>({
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

CommandGroup analysis_commands() { return {"Analysis", kCommands, Scope::universe}; }

}  // namespace lifed
