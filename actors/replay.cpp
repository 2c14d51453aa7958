#include "actors/replay.hpp"

#include "actors/revision.hpp"
#include "life/wait.hpp"

namespace lifed {
namespace {

/// Returns false if the universe actor was restarted meanwhile.
bool carry_out(Ledger& ledger, Request request) {
  const auto outcome =
      wait_for<Outcome>([&](Done done) { ledger.submit(std::move(request), std::move(done)); });
  if (!outcome.refusal) return true;
  if (outcome.refusal->code() == Code::restarted && !ledger.last()->last) return false;
  throw Refusal(*outcome.refusal);
}

void restore(Ledger& ledger, const Commit& commit) {
  while (!carry_out(ledger, Restore{commit})) {
  }
}

Commit step_to(const Count& generation, Commit from, Ledger& ledger) {
  if (generation < from.world.generation()) store::refuse_damaged("the journal goes back in time");
  if (generation == from.world.generation()) return from;
  restore(ledger, std::exchange(from, {}));
  for (bool arrived = false; !arrived;) {
    Tick tick{generation - ledger.last()->world.generation()};
    arrived = carry_out(ledger, std::move(tick));
  }
  return *ledger.last();
}

}  // namespace

void replay(store::Route route, const std::optional<Run>& run, Ledger& ledger,
            const std::shared_ptr<const std::atomic<bool>>& stop) {
  const Commons& commons = ledger.commons();
  // Every engine gives the same cells, so the fastest does the stepping.
  std::string engine = route.start.engine;
  Commit now{{}, commons.make_engine("auto"), route.start.revision, {}, route.start.notes};
  now.world = now.engine->adopt(std::exchange(route.start.world, {}), ledger.budget(stop));

  for (const store::Entry& entry : route.entries) {
    now = step_to(entry.before.generation, std::move(now), ledger);
    const Budget budget = ledger.budget(stop);
    Effect effect = store::unpack_effect(entry, budget);
    if (revisions_in(effect) != entry.revisions) store::refuse_damaged("an entry is miscounted");
    if (auto* strokes = std::get_if<Strokes>(&effect))
      strokes->resize(std::min(entry.revisions, route.goal.revision - now.revision));
    if (auto* chosen = std::get_if<SetEngine>(&effect))
      engine = std::exchange(chosen->name, "auto");
    now = revise(now, effect, commons, budget).commit;
    now.work += replay_time(entry);
  }

  now = step_to(route.goal.generation, std::move(now), ledger);
  now.engine = commons.make_engine(engine);
  now.world = now.engine->adopt(now.world, ledger.budget(stop));
  now.run = run;
  restore(ledger, now);
}

}  // namespace lifed
