#include <fmt/format.h>

#include <array>

#include "server/session/session.hpp"

namespace lifed {
namespace {

Runtime::Changed acknowledge(const Responder& respond) {
  return [respond](const std::optional<Refusal>& failure) {
    respond(failure ? Reply(*failure) : Record{});
  };
}

void create(Call& call) {
  Runtime& tree = call.services.tree;
  const Board board(parse_rule(call.args.option("rule").value_or("B3/S23")));
  const EnginePtr engine = tree.make_engine(call.args.option("engine").value_or("auto"));
  tree.create(call.args[0], board, engine, call.switch_to(call.args[0]));
}

void use(Call& call) {
  Runtime& tree = call.services.tree;
  const std::string& name = call.args[0];
  call.session.universe.check_allowed(name);
  if (call.args.flag("create") && refusal_of([&] { tree.find(name); })) return create(call);
  const UniversePtr universe_state = tree.find(name);
  call.session.universe.choose(name);
  universe_state->when_loaded([universe_state, respond = call.respond] {
    if (const auto failure = universe_state->failure())
      return respond(Record{{"universe", universe_state->name()}, {"error", failure->what()}});
    respond_with_status(respond, universe_state->name(), universe_state->last());
  });
}

void list_dropped(Call& call) {
  const std::shared_ptr<StoreWriter> store_writer = call.services.tree.context().store_writer;
  if (!store_writer) return call.respond(List{});
  const auto list = std::make_shared<List>();
  const auto read = [list](store::Store& store) {
    for (const auto& [name, revision, bytes] : store.dropped(limits::kUniverses))
      list->text += fmt::format("{} revision={} bytes={}\n", name, revision, bytes);
  };
  store_writer->write(false, read,
                      [list, respond = call.respond](const std::optional<Refusal>& failure) {
                        respond(failure ? Reply(*failure) : std::move(*list));
                      });
}

void list(Call& call) {
  if (call.args.flag("dropped")) return list_dropped(call);
  List list;
  for (const UniversePtr& universe_state : call.services.tree.universes()) {
    if (universe_state->is_loading() || universe_state->failure()) {
      list.text += fmt::format("{} {}=1\n", universe_state->name(),
                               universe_state->failure() ? "failed" : "loading");
      continue;
    }
    const CommitPtr last = universe_state->last();
    list.text +=
        fmt::format("{} generation={} population={} rule={} running={:d}\n", universe_state->name(),
                    last->world.generation().str(), last->world.population().str(),
                    to_string(last->world.rule()), last->run.has_value());
  }
  call.respond(std::move(list));
}

void drop(Call& call) {
  Runtime& tree = call.services.tree;
  const std::string& name = call.args[0];
  if (name == kMainUniverse && !tree.find(name)->failure()) {
    throw Refusal(Code::busy, "main is where connections start, so it stays; wipe it instead");
  }
  const auto dropped = [&tree, name, session = call.session.shared_from_this(),
                        respond = call.respond](const std::optional<Refusal>& failure) {
    if (failure) return respond(*failure);
    session->services().on_io_thread([=, &tree] {
      if (session->universe.name() == name && name != kMainUniverse)
        session->universe.put_in_doubt("it has dropped " + excerpt(name), kMainUniverse);
      if (name != kMainUniverse) return respond(Record{});
      respond.unless_refused(
          [&] { tree.create(name, Board(), tree.make_engine("auto"), acknowledge(respond)); });
    });
  };
  tree.drop(name, dropped, call.args.flag("forever"));
}

void undrop(Call& call) {
  Runtime& tree = call.services.tree;
  const std::string name(call.args.option("as").value_or(call.args[0]));
  tree.undrop(call.args[0], name,
              [&tree, name, respond = call.respond](const std::optional<Refusal>& failure) {
                if (failure) return respond(*failure);
                respond.services().on_io_thread([=, &tree] {
                  respond.unless_refused(
                      [&] { respond_with_status(respond, name, tree.find(name)->last()); });
                });
              });
}

void tree(Call& call) {
  const std::string universe(call.args.option("universe").value_or(""));
  const size_t most = call.args.count_option("most", kAnyNumber).value_or(kAnyNumber);
  call.respond.compute(Effort::brief, [&tree = call.services.tree, universe, most] {
    return List{tree.describe(universe, most)};
  });
}

void crash(Call& call) { call.services.tree.crash(call.args[0], acknowledge(call.respond)); }

constexpr auto kCommands = std::to_array<Command>({
    {.name = "create",
     .usage = "NAME [rule=R] [engine=E]",
     .summary = "Makes an empty universe, and switches to it.",
     .reply = "as `status`",
     .handler = create,
     .least = 1,
     .most = 1,
     .chooses_universe = true},
    {.name = "use",
     .usage = "NAME [create=true]",
     .summary = "Switches this connection to a universe. `create` makes it if it is missing.",
     .reply = "as `status`",
     .handler = use,
     .least = 1,
     .most = 1,
     .chooses_universe = true},
    {"list", "[dropped=true]",
     "Lists the universes, or the dropped ones that `undrop` can bring back, latest first.",
     "list: the name, then `generation population rule running`, or `loading` or `failed`; of "
     "dropped ones, `revision bytes`",
     list},
    {"drop", "NAME [forever=true]",
     "Removes a universe other than `main`. It is kept for `undrop` while `--history` has room, "
     "unless it is dropped `forever`.",
     "", drop, 1, 1},
    {"undrop", "NAME [as=NEW]",
     "Brings back the universe that was last dropped with this name, with its history. The "
     "connection stays where it is.",
     "as `status`", undrop, 1, 1},
    {"tree", "[universe=NAME] [most=N]",
     "Lists the actors of the supervision tree; or of its universes just one, and of each "
     "supervisor just N children.",
     "list: the path, then `restarts kind running`, and a supervisor's `children`", tree},
    {"crash", "PATH", "Makes an actor fail, and replies when it has been restarted.", "", crash, 1,
     1},
});

}  // namespace

CommandGroup tree_commands() { return {"Universes and actors", kCommands, Scope::daemon}; }

}  // namespace lifed
