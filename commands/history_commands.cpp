#include <fmt/format.h>

#include <array>

#include "server/session/session.hpp"

namespace lifed {
namespace {

// Both work on a universe that could not be loaded, whose past may still be whole.

void fork_universe(Call& call) {
  const store::When when{call.args.count_option("revision", kMaxAddress),
                         call.args.count_option("generation")};
  Runtime& tree = call.services.tree;
  tree.fork(call.args[0], tree.find(call.universe_name), when, call.switch_to(call.args[0]));
}

void history(Call& call) {
  const std::shared_ptr<StoreWriter> store_writer = call.services.tree.context().store_writer;
  if (!store_writer) throw Refusal(Code::range, "with --ephemeral there is no history");
  const store::Id id = call.services.tree.find(call.universe_name)->filing.id;
  call.respond.compute(Effort::brief, [store_writer, id] {
    store::History past = store_writer->history(id);
    const store::Moment start = past.start();
    List list{fmt::format("revision={} generation={} edit=start\n", start.revision,
                          start.generation.str())};
    for (const store::Entry& entry : past.recent(limits::kListedEdits)) {
      list.text += fmt::format("revision={} generation={} edit={}\n",
                               entry.before.revision + entry.revisions,
                               entry.before.generation.str(), entry.kind);
    }
    return list;
  });
}

constexpr auto kCommands = std::to_array<Command>({
    {.name = "fork",
     .usage = "NAME [generation=G] [revision=R]",
     .summary = "Copies this universe, as it is or as it was, and switches to the copy, which is "
                "paused. A revision is taken as it was just before the next edit.",
     .reply = "as `status`",
     .handler = fork_universe,
     .least = 1,
     .most = 1,
     .chooses_universe = true},
    {"history", "",
     "Lists the oldest moment that `fork` can go back to, and then the latest edits, each with the "
     "generation that it found. Pipelined edits of single cells may share a line.",
     "list of `revision generation edit`", history},
});

}  // namespace

CommandGroup history_commands() { return {"History", kCommands, Scope::universe}; }

}  // namespace lifed
