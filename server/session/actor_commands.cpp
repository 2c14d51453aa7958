#include <array>

#include "server/session/session.hpp"

namespace lifed {
namespace {

void tree(Call& call) {
  const std::string universe(call.args.option("universe").value_or(""));
  const size_t most = call.args.count_option("most", kAnyNumber).value_or(kAnyNumber);
  call.respond.compute(Effort::brief,
                       [&runtime = session_of(call).services().runtime, universe,
                        most](const Budget&) { return List{runtime.describe(universe, most)}; });
}

void crash(Call& call) {
  session_of(call).services().runtime.crash(call.args[0], acknowledge(call.respond));
}

constexpr auto kActorCommands = std::to_array<Command>({
    {"tree", "[universe=NAME] [most=N]",
     "Lists the actors of the supervision tree, and then any jobs. `universe` leaves out the other "
     "universes, and "
     "`most` lists at most N children of each supervisor.",
     "list: the path, then `restarts kind running`, and a supervisor's `children`", tree},
    {"crash", "PATH", "Makes an actor fail, and replies when it has been restarted.", "", crash, 1,
     1},
});

}  // namespace

CommandGroup actor_commands() { return {"Actors", kActorCommands, Scope::daemon}; }

}  // namespace lifed
