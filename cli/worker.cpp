// `lifed worker`, which lends this machine to a daemon.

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
  // A shard would be copied to the GPU and back each round, which is usually no faster. So a worker
  // uses the GPU only under `--device cuda`.
  const GpuOptions gpu{device == GpuOptions::Use::always ? device : GpuOptions::Use::never};
  work_for(options.daemon, threads, memory, gpu, [&] { return static_cast<bool>(interrupt); });
  return 0;
}

}  // namespace lifed::cli
