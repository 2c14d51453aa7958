#pragma once

#include "actors/runtime/runtime.hpp"
#include "commands/client.hpp"
#include "server/session/call_log.hpp"
#include "server/session/rate.hpp"
#include "server/session/token.hpp"

namespace lifed {

class Channels;

/// What all sessions of a daemon share.
struct Services {
  using Runner = std::function<void(std::function<void()>)>;

  Runtime& runtime;
  Channels& channels;
  Runner on_io_thread;  ///< Runs work on the sockets' thread, the only one that may touch sessions.
  std::function<void(Effort, std::function<void()>)> in_background;
  Token token;
  Stopwatch uptime{};
  size_t clients = 0;
  uint64_t commands = 0;
  Rate command_rate{};
  Rate generation_rate{};
  std::vector<CallLogPtr> call_logs{};
  std::atomic<bool> stopping = false;

  /// The budget for cells that have to be fetched in order to be read. It stops the work when the
  /// daemon stops.
  Budget budget() const { return until_shutdown(stopping, runtime.context().memory / 2); }
};

}  // namespace lifed
