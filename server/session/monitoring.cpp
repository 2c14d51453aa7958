#include "server/session/monitoring.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "cluster/cluster.hpp"
#include "life/base/simd.hpp"

namespace lifed {
namespace {

struct Measure {
  std::string_view key;  ///< The name in `info`. It is Redis's name where Redis has one.
  /// The name in `/metrics`. Empty for a rate, which Prometheus computes itself.
  std::string_view metric;
  std::string_view help;
  double value;

  Measure(std::string_view key, std::string_view metric, std::string_view help, auto number)
      : key(key), metric(metric), help(help), value(static_cast<double>(number)) {}
};

size_t resident_bytes() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

std::vector<Measure> measure(const Services& services) {
  const Runtime& runtime = services.runtime;
  const SharedContext& context = runtime.context();
  const StoreWriter* store_writer = runtime.store_writer();
  const std::vector<UniversePtr> universes = runtime.universes();
  const auto count = [&](auto test) { return std::ranges::count_if(universes, test); };
  return {
      {"uptime_in_seconds", "uptime_seconds", "Time since the daemon started",
       services.uptime.seconds()},
      {"threads", "threads", "Threads that run actors", context.engines.threads},
      {"connected_clients", "clients", "Open connections", services.clients},
      {"total_commands_processed", "commands_total", "Commands begun", services.commands},
      {"instantaneous_ops_per_sec", "", "", services.command_rate.value()},
      {"total_generations", "generations_total", "Generations stepped", context.generations.load()},
      {"generations_per_sec", "", "", services.generation_rate.value()},
      {"restarts", "restarts_total", "Restarts of actors", runtime.restarts()},
      {"universes", "universes", "Universes", universes.size()},
      {"universes_loading", "universes_loading", "Universes that are being loaded",
       count([](const auto& universe) { return universe->is_loading(); })},
      {"universes_failed", "universes_failed", "Universes that could not be loaded",
       count([](const auto& universe) { return universe->failure().has_value(); })},
      {"jobs", "jobs", "Jobs that are under way", context.jobs.list().size()},
      {"used_memory", "resident_bytes", "Resident memory of the process", resident_bytes()},
      {"board_memory", "board_bytes", "Memory that boards take", context.board_bytes.load()},
      {"table_memory", "table_bytes", "Memory that HashLife's tables take",
       context.engines.tables->used.load()},
      {"working_memory", "working_bytes", "Memory that requests, replies and analyses take",
       context.working_bytes.load()},
      {"maxmemory", "memory_limit_bytes", "The --memory limit", context.memory},
      {"workers", "workers", "Workers that have joined", runtime.workers().size()},
      {"worker_bytes", "worker_bytes_total", "Bytes to and from workers",
       runtime.cluster() != nullptr ? runtime.cluster()->bytes_exchanged.load() : 0},
      {"store_enabled", "store_enabled", "Whether universes are stored", store_writer != nullptr},
      {"store_failing", "store_failing", "Whether the last write failed",
       store_writer != nullptr && store_writer->failure()},
      {"store_bytes", "store_bytes", "Disk space in use",
       store_writer != nullptr ? store_writer->bytes() : 0},
      {"store_commits", "store_commits_total", "Transactions committed",
       store_writer != nullptr ? store_writer->commits() : 0},
  };
}

}  // namespace

std::string info_text(const Services& services, std::string_view line_end) {
  std::string text;
  const auto line = [&](std::string_view key, const auto& value) {
    text += fmt::format("{}:{}{}", key, value, line_end);
  };
  line("lifed_version", LIFED_VERSION);
  line("process_id", getpid());
  line("simd", to_string(current_simd()));
  for (const Measure& each : measure(services)) line(each.key, fmt::format("{:.0f}", each.value));
  // Redis clients hold back every command until `loading` is 0. In lifed only the commands on a
  // loading universe have to wait, so it is always 0.
  line("loading", 0);
  return text;
}

std::string metrics_text(const Services& services) {
  std::string text;
  const auto declare = [&](std::string_view metric, std::string_view help) {
    text += fmt::format("# HELP lifed_{0} {1}.\n# TYPE lifed_{0} {2}\n", metric, help,
                        metric.ends_with("_total") ? "counter" : "gauge");
  };
  for (const Measure& each : measure(services)) {
    if (each.metric.empty()) continue;
    declare(each.metric, each.help);
    text += fmt::format("lifed_{} {}\n", each.metric, each.value);
  }
  const std::vector<UniversePtr> universes = services.runtime.universes();
  const auto for_each_universe = [&](std::string_view metric, std::string_view help, auto value) {
    declare(metric, help);
    for (const UniversePtr& universe : universes) {
      if (universe->is_loading() || universe->failure()) continue;
      // A universe's name has no character that would need escaping in a label.
      text += fmt::format("lifed_{}{{universe=\"{}\"}} {}\n", metric, universe->name(),
                          as_double(value(*universe->last())));
    }
  };
  for_each_universe("generation", "The generation",
                    [](const Commit& last) { return last.world.generation(); });
  for_each_universe("population", "Live cells",
                    [](const Commit& last) { return last.world.population(); });
  for_each_universe("running", "Whether a run is on",
                    [](const Commit& last) { return last.run ? 1 : 0; });
  return text;
}

}  // namespace lifed
