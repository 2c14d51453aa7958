#include <fmt/format.h>

#include <array>

#include "commands/call.hpp"
#include "life/base/limits.hpp"

namespace lifed {
namespace {

// `fork` and `history` avoid `Call::universe`, so that they work on a universe that failed to load.
// Its history may still be intact.

void fork_universe(Call& call) {
  const When when{call.args.count_option("revision", kMaxAddress),
                  call.args.count_option("generation")};
  Host& host = call.client.host();
  host.fork(call.args[0], host.find(call.universe_name), when, call.switch_to(call.args[0]));
}

void history(Call& call) {
  const UniversePtr universe = call.client.host().find(call.universe_name);
  if (universe->journal() == nullptr)
    throw Refusal(Code::range, "with --ephemeral there is no history");
  call.respond.compute(Effort::brief, [universe](const Budget&) {
    List list;
    for (const auto& [revision, generation, edit] :
         universe->journal()->history(limits::kListedEdits))
      list.text +=
          fmt::format("revision={} generation={} edit={}\n", revision, generation.str(), edit);
    return list;
  });
}

constexpr auto kHistoryCommands = std::to_array<Command>({
    {.name = "fork",
     .usage = "NAME [generation=G] [revision=R]",
     .summary =
         "Copies this universe, as it is or as it was, and switches to the copy, which is paused. "
         "`revision` copies the last moment of that revision, just before the next edit.",
     .reply = "as `status`",
     .handler = fork_universe,
     .least = 1,
     .most = 1,
     .chooses_universe = true},
    {"history", "",
     "Lists the oldest moment that `fork` can go back to, and then the latest edits, each with the "
     "generation at which it was made. Pipelined edits of single cells may share a line.",
     "list of `revision generation edit`", history},
});

}  // namespace

CommandGroup history_commands() { return {"History", kHistoryCommands, Scope::universe}; }

}  // namespace lifed
