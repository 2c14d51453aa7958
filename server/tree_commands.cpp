#include <fmt/format.h>

#include <array>

#include "server/session.hpp"

namespace lifed {
namespace {

/// Runs `change`, and replies once the tree shows it. If it throws, the receipt says nothing.
template <class Change>
void change_tree(const Call& call, Change change) {
  const auto reply = std::make_shared<std::optional<Reply>>();
  const otp::Receipt receipt = otp::make_receipt([reply, respond = call.respond] {
    if (*reply) respond(std::move(**reply));
  });
  *reply = change(receipt);
}

void create(Call& call) {
  Tree& tree = call.services.tree;
  const std::string& name = call.args[0];
  const Board board(parse_rule(call.args.option("rule").value_or("B3/S23")));
  const EnginePtr engine = tree.make_engine(call.args.option("engine").value_or("auto"));
  change_tree(call, [&](const otp::Receipt& receipt) {
    const LedgerPtr ledger = tree.create(name, board, engine, receipt);
    call.session.universe = name;
    return status_record(name, *ledger->last());
  });
}

void use(Call& call) {
  const LedgerPtr ledger = call.services.tree.find(call.args[0]);
  call.session.universe = ledger->name();
  respond_with_status(call.respond, ledger->name(), ledger->last());
}

void list(Call& call) {
  List list;
  for (const LedgerPtr& ledger : call.services.tree.universes()) {
    const CommitPtr last = ledger->last();
    list.text +=
        fmt::format("{} generation={} population={} rule={} running={:d}\n", ledger->name(),
                    last->world.generation().str(), last->world.population().str(),
                    to_string(last->world.rule()), last->run.has_value());
  }
  call.respond(std::move(list));
}

void drop(Call& call) {
  const std::string& name = call.args[0];
  if (name == kMainUniverse) {
    throw Refusal(Code::busy, "main is where connections start, so it stays; wipe it instead");
  }
  change_tree(call, [&](const otp::Receipt& receipt) {
    call.services.tree.drop(name, receipt);
    if (call.session.universe == name) call.session.universe = kMainUniverse;
    return Record{};
  });
}

void tree(Call& call) {
  call.respond.compute(Effort::brief, [&tree = call.services.tree] {
    List list;
    for (const Tree::Actor& actor : tree.actors()) {
      list.text += fmt::format("{} restarts={} kind={} running={:d}\n", actor.path, actor.restarts,
                               actor.supervisor ? "supervisor" : "worker", actor.running);
    }
    return list;
  });
}

void crash(Call& call) {
  change_tree(call, [&](const otp::Receipt& receipt) {
    call.services.tree.crash(call.args[0], receipt);
    return Record{};
  });
}

constexpr auto kCommands = std::to_array<Command>({
    {"create", "NAME [rule=R] [engine=E]", "Makes an empty universe, and switches to it.",
     "as `status`", create, 1, 1},
    {"use", "NAME", "Switches this connection to a universe.", "as `status`", use, 1, 1},
    {"list", "", "Lists the universes.",
     "list: the name, then `generation population rule running`", list},
    {"drop", "NAME", "Deletes a universe other than `main`.", "", drop, 1, 1},
    {"tree", "", "Lists the actors of the supervision tree.",
     "list: the path, then `restarts kind running`", tree},
    {"crash", "PATH", "Makes an actor fail, and replies when it has been restarted.", "", crash, 1,
     1},
});

}  // namespace

CommandGroup tree_commands() { return {"Universes and actors", kCommands}; }

}  // namespace lifed
