#include <spdlog/spdlog.h>

#include <filesystem>
#include <future>

#include "cli/files.hpp"
#include "cli/subcommands.hpp"
#include "formats/builtins.hpp"
#include "formats/pattern.hpp"
#include "server/session.hpp"

namespace lifed::cli {
namespace {

Board load(const RunOptions& options, size_t max_bytes) {
  const auto rule = options.rule ? std::optional(parse_rule(*options.rule)) : std::nullopt;
  const bool builtin = find_builtin(options.file) && !std::filesystem::exists(options.file);
  return read_pattern(builtin ? options.file : read_file(options.file), {{max_bytes}, rule}).board;
}

}  // namespace

int run(const RunOptions& options) {
  spdlog::set_level(spdlog::level::warn);
  const std::string_view format = options.output ? format_for_file(*options.output) : "";
  if (options.output) check_writable(*options.output);
  const auto [threads, memory, device] = options.resources;
  const bool automatic = device == GpuOptions::Use::automatic;
  Tree tree({.threads = threads,
             .memory = memory,
             .gpu = {automatic ? GpuOptions::Use::on_demand : device}});
  const LedgerPtr universe = tree.create(kMainUniverse, load(options, tree.commons().allowance(0)),
                                         tree.make_engine(options.engine));

  const auto done = std::make_shared<std::promise<Outcome>>();
  universe->submit(Tick{options.generations},
                   [done](Outcome outcome) { done->set_value(std::move(outcome)); });
  const Outcome outcome = done->get_future().get();
  if (outcome.refusal) throw stopped_early(outcome);

  if (options.output)
    write_file(*options.output, write_pattern(outcome.after->world.flat(Budget{memory}), format));
  const Record status = status_record(kMainUniverse, *outcome.after);
  print((options.json ? to_json(status) : to_text(status)) + '\n');
  return 0;
}

}  // namespace lifed::cli
