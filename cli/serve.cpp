#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <csignal>

#include "cli/subcommands.hpp"
#include "life/simd.hpp"
#include "server/server.hpp"

namespace lifed::cli {
namespace {

/// The usual soft limit of 1,024 is below the limit on clients.
void allow_all_descriptors() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

int serve(const ServeOptions& options) {
  spdlog::set_level(spdlog::level::from_str(options.log_level));
  // A log that nobody reads any more must not end the daemon.
  std::signal(SIGPIPE, SIG_IGN);
  allow_all_descriptors();
  spdlog::info("lifed {} threads={} simd={}", LIFED_VERSION, options.resources.threads,
               to_string(current_simd()));
  Server server({.bind = options.bind,
                 .port = options.port,
                 .threads = options.resources.threads,
                 .memory = options.resources.memory,
                 .gpu = {options.resources.device},
                 .stop_on_signals = true});
  // Scripts wait for this line, so it is logged at any level.
  const auto always = spdlog::default_logger()->clone("ready");
  always->set_level(spdlog::level::info);
  always->info("listening on {}", server.address());
  server.run();
  return 0;
}

}  // namespace lifed::cli
