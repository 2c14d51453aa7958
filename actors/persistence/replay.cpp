#include "actors/persistence/replay.hpp"

#include <spdlog/spdlog.h>

#include "cluster/cluster.hpp"
#include "life/base/wait.hpp"
#include "universe/revision.hpp"

namespace lifed {
namespace {

/// Submits a request, and waits for its outcome. Returns false if the universe actor was restarted
/// meanwhile, and throws any other refusal.
bool carry_out(UniverseState& universe, Request request) {
  const auto outcome =
      wait_for<Outcome>([&](Done done) { universe.submit(std::move(request), std::move(done)); });
  if (!outcome.refusal) return true;
  if (outcome.refusal->code() == Code::restarted && !universe.last()->ended) return false;
  throw Refusal(*outcome.refusal);
}

using MakeBudget = std::function<Budget()>;
using StepTo = std::function<Commit(Commit from, const Count& generation)>;

/// Applies a route's edits in order, using `step` to advance between them. Returns the commit at
/// the route's goal.
Commit follow_route(store::Route route, const SharedContext& context, const MakeBudget& make_budget,
                    const StepTo& step) {
  const auto step_to = [&](const Count& generation, Commit from) {
    if (generation < from.world.generation())
      store::refuse_damaged("the journal goes back in time");
    return generation == from.world.generation() ? from : step(std::move(from), generation);
  };
  // Every engine gives the same cells, so the fastest does the stepping.
  std::string engine = route.start.engine;
  Commit now{{}, context.make_engine("auto"), route.start.revision, {}, route.start.notes};
  now.world = now.engine->adopt(std::exchange(route.start.world, {}), make_budget());

  for (const store::Entry& entry : route.entries) {
    now = step_to(entry.before.generation, std::move(now));
    const Budget budget = make_budget();
    Effect effect = store::unpack_effect(entry, budget);
    if (revisions_in(effect) != entry.revisions) store::refuse_damaged("an entry is miscounted");
    if (auto* strokes = std::get_if<Strokes>(&effect))
      strokes->resize(std::min(entry.revisions, route.goal.revision - now.revision));
    if (auto* chosen = std::get_if<SetEngine>(&effect))
      engine = std::exchange(chosen->name, "auto");
    now = revise(now, effect, context, budget).commit;
    now.work += replay_time(entry);
  }

  now = step_to(route.goal.generation, std::move(now));
  now.engine = context.make_engine(engine);
  now.world = now.engine->adopt(now.world, make_budget());
  return now;
}

}  // namespace

void restore(UniverseState& universe, const Commit& commit) {
  while (!carry_out(universe, Restore{commit})) {
  }
}

Commit step_in(UniverseState& universe, Commit from, const Count& generation) {
  restore(universe, std::exchange(from, {}));
  for (bool arrived = false; !arrived;) {
    Tick tick{generation - universe.last()->world.generation()};
    arrived = carry_out(universe, std::move(tick));
  }
  return *universe.last();
}

void replay(store::Route route, const std::optional<Run>& run, const UniversePtr& universe,
            const StopCheck& check_stop) {
  Commit arrived = follow_route(
      std::move(route), universe->context(), [&] { return budget_for_edit(universe, check_stop); },
      [&](Commit from, const Count& generation) {
        return step_in(*universe, std::move(from), generation);
      });
  arrived.run = run;
  restore(*universe, arrived);
}

World recompute(const StoreContext& context, store::Id universe, const store::Moment& moment) {
  const Budget budget = context.cluster->budget();
  const auto step = [&](Commit from, const Count& generation) {
    const Count generations = generation - from.world.generation();
    from.world = advance(*from.engine, std::exchange(from.world, {}), generations, budget);
    return from;
  };
  for (;;) {
    spdlog::warn("replaying to revision {}, generation {}, without a lost worker", moment.revision,
                 moment.generation.str());
    try {
      store::Route route =
          context.writer->history(universe).route(moment, budget, assembler_for(context));
      return follow_route(
                 std::move(route), *context.shared, [&] { return Budget(budget); }, step)
          .world;
    } catch (const cluster::WorkerLost&) {
      budget.check(0);
    }
  }
}

store::Assemble assembler_for(const StoreContext& context) {
  if (!context.cluster) return store::assemble;
  return std::bind_front(&cluster::Cluster::assemble, context.cluster);
}

}  // namespace lifed
