#include "actors/persistence/replay.hpp"

#include <spdlog/spdlog.h>

#include "cluster/cluster.hpp"
#include "life/base/wait.hpp"
#include "universe/revision.hpp"

namespace lifed {
namespace {

/// Returns false if the universe actor was restarted meanwhile.
bool carry_out(UniverseState& universe_state, Request request) {
  const auto outcome = wait_for<Outcome>(
      [&](Done done) { universe_state.submit(std::move(request), std::move(done)); });
  if (!outcome.refusal) return true;
  if (outcome.refusal->code() == Code::restarted && !universe_state.last()->ended) return false;
  throw Refusal(*outcome.refusal);
}

using MakeBudget = std::function<Budget()>;
using StepTo = std::function<Commit(Commit from, const Count& generation)>;

Commit follow(store::Route route, const SharedContext& context, const MakeBudget& make_budget,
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

World recompute(const SharedContext& context, store::Id universe, const store::Moment& moment) {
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
          context.store_writer->history(universe).route(moment, budget, assembler_for(context));
      return follow(std::move(route), context, [&] { return Budget(budget); }, step).world;
    } catch (const cluster::WorkerLost&) {
      budget.spend(0);
    }
  }
}

}  // namespace

void restore(UniverseState& universe_state, const Commit& commit) {
  while (!carry_out(universe_state, Restore{commit})) {
  }
}

Commit step_in(UniverseState& universe_state, Commit from, const Count& generation) {
  restore(universe_state, std::exchange(from, {}));
  for (bool arrived = false; !arrived;) {
    Tick tick{generation - universe_state.last()->world.generation()};
    arrived = carry_out(universe_state, std::move(tick));
  }
  return *universe_state.last();
}

void replay(store::Route route, const std::optional<Run>& run, UniverseState& universe_state,
            const std::shared_ptr<const std::atomic<bool>>& stop) {
  Commit arrived = follow(
      std::move(route), universe_state.context(), [&] { return universe_state.budget(stop); },
      [&](Commit from, const Count& generation) {
        return step_in(universe_state, std::move(from), generation);
      });
  arrived.run = run;
  restore(universe_state, arrived);
}

store::Assemble assembler_for(const SharedContext& context) {
  if (!context.cluster) return store::assemble;
  return std::bind_front(&cluster::Cluster::assemble, context.cluster);
}

void file_if_spread(Commit& commit, const std::shared_ptr<SharedContext>& context,
                    store::Id universe) {
  commit.world = commit.world.with_recovery([context, universe, moment = head_of(commit).moment] {
    return recompute(*context, universe, moment);
  });
}

}  // namespace lifed
