#include <fmt/format.h>

#include <array>

#include "life/ash.hpp"
#include "life/settle.hpp"
#include "server/analysis.hpp"
#include "server/session.hpp"

namespace lifed {

Settling plan_settling(const World& world, uint64_t limit, const Budget& budget) {
  const auto time = time_to_settle(world.flat(budget), limit, budget);
  if (!time) return {limit, {{"settled", Count(0)}, {"lifespan", std::string("none")}}};
  return {*time, {{"settled", Count(1)}, {"lifespan", world.generation() + *time}}};
}

namespace {

/// One object that lies across a torus's edge is named as if it were in one piece.
std::string name_of(const Board& board, const Motion& motion, const Budget& budget) {
  const bool wraps = board.grid().x.wraps() || board.grid().y.wraps();
  const auto objects =
      wraps && board.population() < 10'000 ? find_objects(board, budget) : std::nullopt;
  if (!objects || objects->size() != 1 || objects->front().motion.period != motion.period)
    return apgcode(board, motion, budget);
  Rule rule = board.rule();
  rule.grid = {};
  return apgcode(board_of(objects->front().phases.front(), rule), motion, budget);
}

}  // namespace

Record identify_record(const World& world, uint64_t limit, const Budget& budget) {
  const Board board = world.flat(budget);
  const auto motion = find_motion(board, limit, budget);
  const std::string kind = !motion              ? (board.population() == 0 ? "empty" : "unknown")
                           : motion->moves()    ? "spaceship"
                           : motion->period > 1 ? "oscillator"
                                                : "still";
  const Motion found = motion.value_or(Motion{0, {}});
  return {{"kind", kind},
          {"period", Count(found.period)},
          {"dx", Count(found.move.x)},
          {"dy", Count(found.move.y)},
          {"apgcode", motion ? name_of(board, found, budget) : "none"}};
}

List census_list(const World& world, const Budget& budget) {
  List list;
  for (const auto& [code, count] : census(world.flat(budget), budget))
    list.text += fmt::format("{} {}\n", code, count);
  return list;
}

namespace {

/// Runs out when the daemon stops, or the universe is paused.
Budget pausable(const Call& call, const LedgerPtr& ledger) {
  Budget budget = call.services.budget();
  budget.on_use = [ledger, pauses = ledger->pauses(), inner = budget.on_use](size_t used) {
    inner(used);
    if (ledger->pauses() != pauses) throw Refusal(Code::paused, "the analysis was paused");
  };
  return budget;
}

/// Looks ahead on a copy, and then ticks the universe by just as much as it needs.
void settle(Call& call) {
  const uint64_t limit =
      call.args.count_option("limit", limits::kAnalysedGenerations).value_or(kSettleLimit);
  const LedgerPtr ledger = call.universe();
  const CommitPtr start = ledger->last();
  if (start->run) throw Refusal(Code::busy, "the universe is running; pause it first");
  call.services.in_background(
      Effort::lengthy, [=, respond = call.respond, budget = pausable(call, ledger)] {
        respond.unless_refused([&] {
          const Settling plan = plan_settling(start->world, limit, budget);
          ledger->submit(Tick{plan.generations}, [=](const Outcome& outcome) {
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
  const LedgerPtr ledger = call.universe();
  call.respond.compute(Effort::lengthy,
                       [limit, world = ledger->last()->world, budget = pausable(call, ledger)] {
                         return identify_record(world, limit, budget);
                       });
}

void take_census(Call& call) {
  const LedgerPtr ledger = call.universe();
  call.respond.compute(Effort::lengthy,
                       [world = ledger->last()->world, budget = pausable(call, ledger)] {
                         return census_list(world, budget);
                       });
}

constexpr auto kCommands = std::to_array<Command>({
    {"settle", "[limit=100000]",
     "Ticks until only periodic and escaping objects are left, or by `limit` generations if that "
     "never comes.",
     "`settled lifespan generation population`", settle},
    {"identify", "[limit=10000]",
     "Classifies the pattern, without changing it, if its period is at most `limit`.",
     "`kind period dx dy apgcode`", identify},
    {"census", "", "Counts the objects of a settled universe.", "list of `apgcode count`",
     take_census},
});

}  // namespace

CommandGroup analysis_commands() { return {"Analysis", kCommands, true}; }

}  // namespace lifed
