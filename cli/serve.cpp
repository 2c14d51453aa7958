#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <csignal>

#include "cli/files.hpp"
#include "cli/log.hpp"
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

std::filesystem::path default_data() {
  const char* state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && *state == '/') return std::filesystem::path(state) / "lifed";
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home == '\0')
    throw std::runtime_error("HOME is not set; give --data DIR");
  return std::filesystem::path(home) / ".local/state/lifed";
}

std::optional<store::Options> store_for(const ServeOptions& options) {
  if (options.ephemeral) return std::nullopt;
  const auto folder = options.data.empty() ? default_data() : std::filesystem::path(options.data);
  spdlog::info("storing universes in {:?}", folder.string());
  return store::Options{folder, options.history, options.checkpoint};
}

}  // namespace

int serve(const ServeOptions& options) {
  // A log that nobody reads any more must not end the daemon, nor a limit on the size of files.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  allow_all_descriptors();
  spdlog::info("lifed {} threads={} simd={}", LIFED_VERSION, options.resources.threads,
               to_string(current_simd()));
  Server server({.bind = options.bind,
                 .port = options.port,
                 .http_port = options.http_port.value_or(options.port == 0 ? 0 : kDefaultHttpPort),
                 .token = read_token(options.token_file),
                 .tls_certificate = options.tls_certificate,
                 .tls_key = options.tls_key,
                 .threads = options.resources.threads,
                 .memory = options.resources.memory,
                 .gpu = {options.resources.device},
                 .store = store_for(options),
                 .stop_on_signals = true});
  announce("the viewer is at " + server.viewer_url());
  announce("listening on " + server.address());
  server.run();
  return 0;
}

}  // namespace lifed::cli
