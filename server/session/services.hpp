#pragma once

#include <deque>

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
  Runner in_background;  ///< Runs brief work on another thread.
  Token token;
  Stopwatch uptime{};
  size_t clients = 0;
  uint64_t commands = 0;
  Rate command_rate{};
  Rate generation_rate{};
  std::vector<CallLogPtr> call_logs{};
  std::atomic<bool> stopping = false;
  size_t unread_bytes = 0;    ///< The replies that all sessions hold for their clients.
  size_t followed_bytes = 0;  ///< The boards that all subscribers of `changes:NAME` hold.
  std::deque<std::function<void()>> turns{};

  /// Runs `work` after all the work that was given to this function before it. Between any two,
  /// the sockets' thread does whatever else is waiting, so that many subscribers delay no request.
  void in_turn(std::function<void()> work) {
    turns.push_back(std::move(work));
    if (turns.size() == 1) post_next_turn();
  }

  void post_next_turn() {
    on_io_thread([this] {
      turns.front()();
      turns.pop_front();
      if (!turns.empty()) post_next_turn();
    });
  }
};

}  // namespace lifed
