#include "cli/full_program.hpp"

#include "actors/runtime/runtime.hpp"

namespace lifed::cli {
namespace {

RunHost make_gpu_host(const Resources& resources) {
  start_log({.level = "warn"});
  const auto [threads, memory, device] = resources;
  const bool automatic = device == GpuOptions::Use::automatic;
  return {std::make_shared<Runtime>(
              Runtime::Options{.threads = threads,
                               .memory = memory,
                               .gpu = {automatic ? GpuOptions::Use::on_demand : device}}),
          [](std::future<Outcome>& future, std::chrono::milliseconds time) {
            return future.wait_for(time) == std::future_status::ready;
          }};
}

}  // namespace

const FullProgram& full_program() {
  static constexpr FullProgram kProgram{start_log, serve,       worker,    backup,
                                        restore,   open_prompt, start_tls, make_gpu_host};
  return kProgram;
}

}  // namespace lifed::cli
