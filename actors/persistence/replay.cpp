#include "actors/persistence/replay.hpp"

#include <spdlog/spdlog.h>

#include "cluster/cluster.hpp"
#include "life/base/wait.hpp"
#include "universe/revision.hpp"

namespace lifed {
namespace {

/// Returns false if the universe actor was restarted meanwhile.
bool carry_out(Ledger& ledger, Request request) {
  const auto outcome =
      wait_for<Outcome>([&](Done done) { ledger.submit(std::move(request), std::move(done)); });
  if (!outcome.refusal) return true;
  if (outcome.refusal->code() == Code::restarted && !ledger.last()->ended) return false;
  throw Refusal(*outcome.refusal);
}

using MakeBudget = std::function<Budget()>;
using StepTo = std::function<Commit(Commit from, const Count& generation)>;

Commit follow(store::Route route, const Commons& commons, const MakeBudget& make_budget,
              const StepTo& step) {
  const auto step_to = [&](const Count& generation, Commit from) {
    if (generation < from.world.generation())
      store::refuse_damaged("the journal goes back in time");
    return generation == from.world.generation() ? from : step(std::move(from), generation);
  };
  // Every engine gives the same cells, so the fastest does the stepping.
  std::string engine = route.start.engine;
  Commit now{{}, commons.make_engine("auto"), route.start.revision, {}, route.start.notes};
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
    now = revise(now, effect, commons, budget).commit;
    now.work += replay_time(entry);
  }

  now = step_to(route.goal.generation, std::move(now));
  now.engine = commons.make_engine(engine);
  now.world = now.engine->adopt(now.world, make_budget());
  return now;
}

World recompute(const Commons& commons, store::Id universe, const store::Moment& moment) {
  const Budget budget = commons.cluster->budget();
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
          commons.archive->history(universe).route(moment, budget, assembler_for(commons));
      return follow(std::move(route), commons, [&] { return Budget(budget); }, step).world;
    } catch (const cluster::WorkerLost&) {
      budget.spend(0);
    }
  }
}

}  // namespace

void restore(Ledger& ledger, const Commit& commit) {
  while (!carry_out(ledger, Restore{commit})) {
  }
}

Commit step_in(Ledger& ledger, Commit from, const Count& generation) {
  restore(ledger, std::exchange(from, {}));
  for (bool arrived = false; !arrived;) {
    Tick tick{generation - ledger.last()->world.generation()};
    arrived = carry_out(ledger, std::move(tick));
  }
  return *ledger.last();
}

void replay(store::Route route, const std::optional<Run>& run, Ledger& ledger,
            const std::shared_ptr<const std::atomic<bool>>& stop) {
  Commit arrived = follow(
      std::move(route), ledger.commons(), [&] { return ledger.budget(stop); },
      [&](Commit from, const Count& generation) {
        return step_in(ledger, std::move(from), generation);
      });
  arrived.run = run;
  restore(ledger, arrived);
}

store::Assemble assembler_for(const Commons& commons) {
  if (!commons.cluster) return store::assemble;
  return std::bind_front(&cluster::Cluster::assemble, commons.cluster);
}

void file_if_spread(Commit& commit, const std::shared_ptr<Commons>& commons, store::Id universe) {
  if (const auto spread = commit.world.as<cluster::Spread>()) {
    commit.world = spread->filed([commons, universe, moment = head_of(commit).moment] {
      return recompute(*commons, universe, moment);
    });
  }
}

}  // namespace lifed
