#include <fmt/format.h>

#include <array>

#include "commands/call.hpp"
#include "commands/cell_text.hpp"
#include "life/base/limits.hpp"

namespace lifed {
namespace {

Record tick_record(const World& world) {
  return {{"generation", world.generation()}, {"population", world.population()}};
}

List list_differences(const Board& before, const Board& after, const Budget& budget) {
  if (!comparable(before.rule(), after.rule()))
    throw Refusal(Code::busy, "another client changed the rule");
  const size_t most = std::min<size_t>(limits::kListedCells, budget.bytes / kBytesToListACell);
  ReapAndSowLists cells = Comparison(before, after).take(most + 1);
  if (cells.size() > most)
    throw Refusal(Code::limit, fmt::format("more than {} cells differ", most));
  budget.check_text(cells.size() * kBytesToListACell);
  std::ranges::sort(cells.reap);
  std::ranges::sort(cells.sow);
  List list;
  append_cells(list.text, cells.reap, {"reap ", ' ', '\n'});
  append_cells(list.text, cells.sow, {"sow ", ' ', '\n'}, after);
  return list;
}

/// Lists the cells that a tick changed. The tick has already happened, so a refusal to list them
/// says which generation it reached.
List differences(const World& before, const World& after, const Budget& budget) {
  try {
    return list_differences(before.flat(budget), after.flat(budget), budget);
  } catch (const Refusal& why) {
    throw Refusal(why.code(), fmt::format("the tick is done, but {}; generation={}", why.what(),
                                          after.generation().str()));
  }
}

void answer_tick(const Responder& respond, const Outcome& outcome) {
  if (outcome.refusal) {
    respond(stopped_early(outcome));
  } else if (!outcome.before) {
    respond(tick_record(outcome.after->world));
  } else {
    const Effort effort =
        std::max(effort_to_read(outcome.before->world), effort_to_read(outcome.after->world));
    respond.compute(effort, [before = outcome.before, after = outcome.after](const Budget& budget) {
      Record record = tick_record(after->world);
      record.push_back({"diff", differences(before->world, after->world, budget)});
      return record;
    });
  }
}

void tick(Call& call) {
  Arguments& args = call.args;
  Tick tick{args.size() == 0 ? 1 : args.count(args[0], "a number of generations"),
            args.flag("diff"), args.count_option("until")};
  if (tick.until && args.size() > 0) throw Refusal(Code::syntax, "tick takes N or until, not both");
  call.universe()->submit(
      std::move(tick),
      [respond = call.respond](const Outcome& outcome) { answer_tick(respond, outcome); },
      call.client.transaction());
}

void run(Call& call) {
  const Arguments& args = call.args;
  const auto interval = args.count_option("interval", limits::kRunIntervalMs).value_or(0);
  Run run{std::chrono::milliseconds(interval), args.count_option("step"),
          args.count_option("until")};
  if (run.step == Count(0)) args.refuse("a step of at least 1", "0", Code::range);
  call.submit_for_status(std::move(run));
}

void pause(Call& call) { call.submit_for_status(Pause{}); }

constexpr auto kTimeCommands = std::to_array<Command>({
    {"tick", "[N] [until=G] [diff=true]",
     "Advances exactly N generations, or one. `until` advances to generation G, and does nothing "
     "if the universe is there or past it, so it is safe to repeat. `diff` adds a line, `reap X Y` "
     "or `sow X Y`, for each cell that differs from before.",
     "`generation population`", tick, 0, 1, Pipelining::ticks},
    {"run", "[interval=MS] [step=N] [until=G]",
     "Keeps ticking with no client attached: N generations every MS milliseconds, or as fast as "
     "possible with no interval, until generation G.",
     "as `status`", run},
    {"pause", "",
     "Stops `run` and other clients' ticks at a whole generation, and stops analyses and slow "
     "edits.",
     "as `status`", pause},
});

}  // namespace

CommandGroup time_commands() { return {"Advancing", kTimeCommands, Scope::universe, true}; }

}  // namespace lifed
