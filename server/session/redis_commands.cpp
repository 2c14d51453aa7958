// The commands that stock Redis clients send of their own accord.

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "server/session/session.hpp"

namespace lifed {
namespace {

void set_name(Session& session, std::string_view name) {
  if (auto universe = universe_named_by(name)) session.universe.fix(std::move(*universe));
}

void hello(Call& call) {
  Arguments& args = call.args;
  std::string_view name;
  if (args.size() > 0 && args[0] != "2" && args[0] != "3") args.refuse("protocol 2 or 3", args[0]);
  for (size_t i = 1; i < args.size(); i += 2) {
    const bool is_auth = boost::iequals(args[i], "auth");
    if (is_auth) ++i;
    if (i + 1 >= args.size() || (!is_auth && !boost::iequals(args[i], "setname")))
      args.refuse_usage();
    if (is_auth) {
      session_of(call).authenticate(args[i + 1]);
    } else {
      name = args[i + 1];
    }
  }
  if (!session_of(call).trusted()) refuse_unauthenticated();
  set_name(session_of(call), name);
  session_of(call).expect_resends();
  Style& style = session_of(call).resp_style;
  if (args.size() > 0) style = args[0] == "3" ? Style::resp3 : Style::resp2;
  if (is_resp(call.respond.style())) call.respond.restyle(style);
  call.respond(Record{{"server", std::string("lifed")},
                      {"version", std::string(LIFED_VERSION)},
                      {"proto", Count(style == Style::resp3 ? 3 : 2)},
                      {"mode", std::string("standalone")},
                      {"role", std::string("master")}});
}

void multi(Call& call) {
  session_of(call).begin_multi();
  call.respond(Record{});
}

void exec(Call& call) { call.respond(Executed{session_of(call).end_multi(true)}); }

void discard(Call& call) {
  session_of(call).end_multi(false);
  call.respond(Record{});
}

void select(Call& call) {
  if (call.args[0] != "0")
    call.args.refuse("only 0; switch universes with use", call.args[0], Code::range);
  call.respond(Record{});
}

void echo(Call& call) { call.respond(Body{std::move(call.args[0])}); }

void client(Call& call) {
  const std::string& action = call.args[0];
  const std::string& value = call.args.all().back();
  if (boost::iequals(action, "setname")) {
    if (call.args.size() != 2) call.args.refuse_usage();
    set_name(session_of(call), value);
  } else if (boost::iequals(action, "setinfo")) {
    CallLog& log = session_of(call).expect_resends();
    if (value.starts_with("ioredis")) log.expect_only_unanswered_calls();
  } else {
    call.args.refuse("SETINFO or SETNAME", action, Code::unknown);
  }
  call.respond(Record{});
}

void config(Call& call) {
  if (!boost::iequals(call.args[0], "get")) call.args.refuse("GET", call.args[0], Code::unknown);
  if (call.args[1] == "save") return call.respond(Record{{"save", std::string()}});
  if (call.args[1] == "appendonly") {
    return call.respond(Record{
        {"appendonly",
         std::string(session_of(call).services().runtime.storage() != nullptr ? "yes" : "no")}});
  }
  call.args.refuse("save or appendonly", call.args[1], Code::unknown);
}

void command_docs(Call& call) {
  if (!boost::iequals(call.args[0], "docs")) call.args.refuse("DOCS", call.args[0], Code::unknown);
  Record all;
  for (const CommandGroup& group : command_groups()) {
    for (const Command& command : group.commands) {
      const std::string summary = fmt::format("{}: {}", synopsis(command), command.summary);
      all.push_back({command.name, Record{{"summary", boost::erase_all_copy(summary, "`")},
                                          {"group", std::string("lifed")}}});
    }
  }
  call.respond(std::move(all));
}

constexpr auto kRedisCommands = std::to_array<Command>({
    {"hello", "[2|3] [AUTH USER TOKEN] [SETNAME NAME]",
     "Chooses RESP2 or RESP3. `SETNAME` is as in `client`.", "`server version proto mode role`",
     hello, 0, kAnyNumber, Pipelining::alone, false, InMulti::queued, true},
    {"multi", "", "Queues the commands that follow, until `exec`.", "", multi, 0, 0,
     Pipelining::alone, false, InMulti::run},
    {"exec", "",
     "Runs the queued commands in order. No other client's edit or tick comes between those on one "
     "universe.",
     "`replies=N`, and then the N replies; in RESP, an array of the replies", exec, 0, 0,
     Pipelining::alone, false, InMulti::run},
    {"discard", "", "Forgets the queued commands.", "", discard, 0, 0, Pipelining::alone, false,
     InMulti::run},
    {"select", "0", "Is accepted, and does nothing.", "", select, 1, 1},
    {"echo", "TEXT", "Sends the text back.", "body", echo, 1, 1},
    {"client", "SETINFO|SETNAME ...",
     "Introduces the client. The name `universe=NAME` keeps the client in that universe.", "",
     client, 1, kAnyNumber},
    {"config", "GET save|appendonly", "Tells `redis-benchmark` whether edits are stored.",
     "the setting", config, 2, 2},
    {"command", "DOCS", "Gives `redis-cli` its help and completions.", "a record for each command",
     command_docs, 1, 1},
});

}  // namespace

CommandGroup redis_commands() { return {"For Redis clients", kRedisCommands, Scope::connection}; }

}  // namespace lifed
