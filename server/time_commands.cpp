#include <fmt/format.h>

#include <array>

#include "server/cell_text.hpp"
#include "server/session.hpp"

namespace lifed {
namespace {

Record tick_record(const Board& board) {
  return {{"generation", board.generation()}, {"population", Count(board.population())}};
}

/// A tick that has happened cannot be refused, so one whose list is too long says where it got to.
List differences(const Board& before, const Board& after) {
  const auto refuse = [&](Code code, std::string_view why) {
    return Refusal(code, fmt::format("the tick is done, but {}; generation={}", why,
                                     after.generation().str()));
  };
  if (before.grid() != after.grid()) throw refuse(Code::busy, "another client changed the grid");
  Turnover cells = Comparison(before, after).take(limits::kListedCells + 1);
  if (cells.size() > limits::kListedCells) {
    throw refuse(Code::limit, fmt::format("more than {} cells differ", limits::kListedCells));
  }
  std::ranges::sort(cells.reap);
  std::ranges::sort(cells.sow);
  List list;
  append_cells(list.text, cells.reap, "reap ", ' ', '\n');
  append_cells(list.text, cells.sow, "sow ", ' ', '\n');
  return list;
}

void answer_tick(const Responder& respond, const Outcome& outcome) {
  if (outcome.refusal) {
    respond(stopped_early(outcome));
  } else if (!outcome.before) {
    respond(tick_record(outcome.after->board));
  } else {
    const bool heavy = is_crowded(outcome.before->board) || is_crowded(outcome.after->board);
    respond.compute(heavy, [before = outcome.before, after = outcome.after] {
      Record record = tick_record(after->board);
      record.push_back({"diff", differences(before->board, after->board)});
      return record;
    });
  }
}

void tick(Call& call) {
  Arguments& args = call.args;
  Tick tick{args.size() == 0 ? 1 : args.count(args[0], "a number of generations"),
            args.flag("diff")};
  call.universe()->submit(std::move(tick), [respond = call.respond](const Outcome& outcome) {
    answer_tick(respond, outcome);
  });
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

constexpr auto kCommands = std::to_array<Command>({
    {"tick", "[N] [diff=true]",
     "Advances exactly N generations, or one. `diff` adds a line, `reap X Y` or `sow X Y`, for "
     "each "
     "cell that differs from before.",
     "`generation population`", tick, 0, 1, Lane::ticks},
    {"run", "[interval=MS] [step=N] [until=G]",
     "Keeps ticking with no client attached: N generations every MS milliseconds, or flat out, up "
     "to generation G.",
     "as `status`", run},
    {"pause", "", "Stops `run`, and other clients' ticks, at a whole generation.", "as `status`",
     pause},
});

}  // namespace

CommandGroup time_commands() { return {"Advancing", kCommands}; }

}  // namespace lifed
