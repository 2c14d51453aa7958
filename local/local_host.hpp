#pragma once

#include "commands/client.hpp"
#include "local/task_loop.hpp"

namespace lifed {

/// Universes and their commands inside another program, with no actors, sockets or store. It runs
/// the same drivers and the same command table as the daemon.
///
/// One thread owns it. Work goes on only while that thread is in `call` or `run_until`; with more
/// `threads`, the others help it to step. It starts with no universes.
class LocalHost final : public Host {
 public:
  explicit LocalHost(int threads = 1, size_t memory = std::numeric_limits<size_t>::max());
  ~LocalHost() override;

  /// Runs one command, such as `{"tick", "100"}`, and returns its reply or its refusal.
  Reply call(Words words);

  /// Lets ticks and runs go on. See `TaskLoop::run_until`.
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
