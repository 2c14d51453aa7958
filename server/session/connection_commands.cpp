#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/erase.hpp>
#include <set>

#include "server/session/monitoring.hpp"
#include "server/session/session.hpp"

namespace lifed {
namespace {

void subscribe(Call& call) {
  Session& session = session_of(call);
  const Words already = session.channels();
  std::set<std::string> all(already.begin(), already.end());
  for (const std::string& channel : call.args.all()) {
    Channels::check(channel, session_of(call).services().runtime);
    all.insert(channel);
  }
  if (all.size() > limits::kChannelsPerClient) {
    throw Refusal(Code::limit, fmt::format("a connection has at most {} subscriptions",
                                           limits::kChannelsPerClient));
  }
  Subscribed answer{"subscribe", {}};
  for (const std::string& channel : call.args.all()) {
    session.subscribe(channel, call.respond.style());
    answer.channels.push_back({channel, session.channel_count()});
  }
  call.respond(std::move(answer));
}

void unsubscribe(Call& call) {
  Session& session = session_of(call);
  Subscribed answer{"unsubscribe", {}};
  for (const std::string& channel : call.args.size() > 0 ? call.args.all() : session.channels()) {
    session.unsubscribe(channel);
    answer.channels.push_back({channel, session.channel_count()});
  }
  if (answer.channels.empty()) answer.channels.push_back({std::nullopt, 0});
  call.respond(std::move(answer));
}

void replies(Call& call) {
  const std::string& name = call.args[0];
  if (name != "plain" && name != "json") call.args.refuse("plain or json", name);
  session_of(call).chosen_style = name == "json" ? Style::json : Style::plain;
  call.respond.restyle(*session_of(call).chosen_style);
  call.respond(Record{});
}

void info(Call& call) {
  call.respond(
      Body{info_text(session_of(call).services(), is_resp(call.respond.style()) ? "\r\n" : "\n")});
}

void auth(Call& call) {
  session_of(call).authenticate(call.args.all().back());
  call.respond(Record{});
}

void help(Call& call) {
  std::string text;
  if (call.args.size() == 1) {
    const Command& command = find_command(call.args[0]);
    text = fmt::format("{}\n{}\n", synopsis(command), command.summary);
    if (!command.reply.empty()) text += fmt::format("Reply: {}\n", command.reply);
    boost::erase_all(text, "`");
  } else {
    for (const auto& [title, commands, scope, writes] : command_groups()) {
      text += fmt::format("{}\n", title);
      for (const Command& command : commands) text += fmt::format("  {}\n", synopsis(command));
    }
  }
  call.respond(List{std::move(text)});
}

void ping(Call& call) {
  const bool has_text = call.args.size() == 1;
  if (call.respond.style() == Style::resp2 && session_of(call).channel_count() > 0) {
    call.respond(Record{{"pong", has_text ? call.args[0] : ""}});
  } else if (has_text) {
    call.respond(Body{std::move(call.args[0])});
  } else {
    call.respond(Word{"PONG"});
  }
}

void quit(Call& call) {
  session_of(call).end();
  call.respond(Record{});
}

constexpr auto kConnectionCommands = std::to_array<Command>({
    {"subscribe", "CHANNEL [CHANNEL ...]",
     "Streams the messages of `supervision`, `ticks:NAME` or `changes:NAME`.", "`channels`",
     subscribe, 1, kAnyNumber, Pipelining::alone, true, InMulti::refused},
    {"unsubscribe", "[CHANNEL ...]", "Ends these subscriptions, or all.", "`channels`", unsubscribe,
     0, kAnyNumber, Pipelining::alone, true},
    {"replies", "plain|json",
     "Chooses how this connection's replies are written, whatever the framing of its requests.", "",
     replies, 1, 1, Pipelining::alone, false, InMulti::queued, true},
    {"auth", "[USER] TOKEN", "Gives the daemon's token. USER is ignored.", "", auth, 1, 2,
     Pipelining::alone, false, InMulti::run, true},
    {"info", "[SECTION ...]", "Describes the daemon. SECTION is ignored.",
     "body of `key:value` lines", info, 0, kAnyNumber},
    {"help", "[COMMAND]", "Lists the commands, or explains one.", "list", help, 0, 1},
    {"ping", "[TEXT]", "Checks that the daemon answers.", "TEXT, if given", ping, 0, 1,
     Pipelining::alone, true},
    {"quit", "", "Closes the connection.", "", quit, 0, 0, Pipelining::alone, true, InMulti::run,
     true},
});

}  // namespace

CommandGroup connection_commands() {
  return {"The connection", kConnectionCommands, Scope::connection};
}

}  // namespace lifed
