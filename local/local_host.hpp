#pragma once

#include "commands/client.hpp"
#include "local/task_loop.hpp"

namespace lifed {

/// Runs universes and their commands inside another program, with no actors, sockets or store. It
/// uses the same drivers and the same core commands as the daemon. It starts with no universes.
///
/// One thread owns the host, and universes advance only while that thread is in `call` or
/// `run_until`. If `threads` is more than 1, helper threads share the stepping.
class LocalHost final : public Host {
 public:
  explicit LocalHost(int threads = 1, size_t memory = std::numeric_limits<size_t>::max());
  ~LocalHost() override;

  /// Runs one command, such as `{"tick", "100"}`, and returns its reply or its refusal.
  Reply call(Words words);

  /// Advances ticks and runs until `done` returns true, or until `deadline`. Returns whether `done`
  /// became true.
  bool run_until(const std::function<bool()>& done,
                 TaskLoop::Time deadline = TaskLoop::Time::max()) {
    return loop_.run_until(done, deadline);
  }

 private:
  class Universe;
  class Caller;

  void update_drivers(const std::string& stopped, const UniversePtr& started,
                      Completion completion) override;

  TaskLoop loop_;
  std::shared_ptr<Caller> caller_;
  std::map<std::string, std::shared_ptr<Universe>> drivers_;
};

}  // namespace lifed
