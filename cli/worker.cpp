// `lifed worker`

#include <spdlog/spdlog.h>

#include "actors/runtime/worker_node.hpp"
#include "cli/interrupt.hpp"
#include "cli/subcommands.hpp"

namespace lifed::cli {

int worker(const WorkerOptions& options) {
  std::signal(SIGPIPE, SIG_IGN);
  const Interrupt interrupt;
  const auto [threads, memory, device] = options.resources;
  spdlog::info("lifed {} worker threads={}", LIFED_VERSION, threads);
  // A shard goes to the GPU and back each round, which is no faster unless the user knows better.
  const GpuOptions gpu{device == GpuOptions::Use::always ? device : GpuOptions::Use::never};
  work_for(options.daemon, threads, memory, gpu, [&] { return static_cast<bool>(interrupt); });
  return 0;
}

}  // namespace lifed::cli
