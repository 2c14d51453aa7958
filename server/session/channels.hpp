#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "commands/call.hpp"
#include "server/session/backlog.hpp"
#include "server/session/services.hpp"

namespace lifed {

/// One client's subscription to one channel. It ends when it is destroyed.
class Subscription {
 public:
  virtual ~Subscription() = default;
  /// The next message, if one is waiting.
  virtual std::optional<Record> next() = 0;
};

/// Carries supervision reports and commits to the subscribers of `supervision`, `ticks:NAME` and
/// `changes:NAME`. An actor only adds to the channel's backlog, so a slow subscriber cannot
/// hold it up.
class Channels {
 public:
  using Wake = std::function<void()>;

  /// Throws the refusal that `subscribe` would throw for this channel, if any.
  static void check(const std::string& channel, const Runtime& runtime);
  /// `wake` is called, on any thread, when a message arrives and none was waiting.
  std::unique_ptr<Subscription> subscribe(const std::string& channel, Services& services,
                                          const Wake& wake);

  void on_report(const otp::Report& report);
  void on_commit(const std::string& universe, const CommitPtr& commit);

 private:
  /// The channels of one universe. A backlog lasts for as long as it has subscribers.
  struct UniverseChannels {
    std::weak_ptr<Backlog<Record>> ticks{};
    std::weak_ptr<Backlog<CommitPtr>> changes{};
    uint64_t serial = 0;  ///< The serial of the latest commit, so that a late one is ignored.
    Count generation;     ///< The generation of that commit.
  };

  std::mutex mutex_;  ///< Guards the members below, and every backlog.
  std::weak_ptr<Backlog<Record>> reports_;
  std::map<std::string, UniverseChannels> universes_;
};

}  // namespace lifed
