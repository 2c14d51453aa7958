#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "commands/call.hpp"
#include "server/session/services.hpp"

namespace lifed {

/// One client's subscription to one channel. It keeps a bounded backlog, and ends when it is
/// destroyed.
class Subscription {
 public:
  virtual ~Subscription() = default;
  /// The next message, if one is waiting.
  virtual std::optional<Record> next() = 0;
};

/// Carries supervision reports and commits to the subscribers of `supervision`, `ticks:NAME` and
/// `changes:NAME`. An actor only adds to each subscriber's backlog, so a slow subscriber cannot
/// hold it up.
class Channels {
 public:
  using Wake = std::function<void()>;

  /// Throws the refusal that `subscribe` would throw for this channel, if any.
  static void check(const std::string& channel, const Runtime& runtime);
  /// `wake` is called, on any thread, when a message arrives and none was waiting.
  std::unique_ptr<Subscription> subscribe(const std::string& channel, const Services& services,
                                          const Wake& wake);

  void on_report(const otp::Report& report) const { reports_.publish({}, report); }
  void on_commit(const std::string& universe, const CommitPtr& commit) const {
    commits_.publish(universe, commit);
  }

 private:
  /// Listeners by topic. Each is called with the mutex held.
  template <class News>
  class Listeners {
   public:
    using Listener = std::function<void(const News&)>;

    explicit Listeners(std::mutex& mutex) : mutex_(mutex) {}

    /// The listener is called until the result is dropped.
    std::shared_ptr<void> join(const std::string& topic, Listener listener) {
      const std::scoped_lock lock(mutex_);
      return {nullptr, [this, place = listeners_.emplace(topic, std::move(listener))](void*) {
                const std::scoped_lock leaving(mutex_);
                listeners_.erase(place);
              }};
    }

    void publish(const std::string& topic, const News& news) const {
      const std::scoped_lock lock(mutex_);
      const auto [first, end] = listeners_.equal_range(topic);
      std::for_each(first, end, [&](const auto& listener) { listener.second(news); });
    }

   private:
    std::mutex& mutex_;  ///< The mutex of `Channels`. Here it guards `listeners_`.
    std::multimap<std::string, Listener> listeners_;
  };

  std::mutex mutex_;  ///< Guards both sets of listeners, and the backlog of every subscription.
  Listeners<otp::Report> reports_{mutex_};
  Listeners<CommitPtr> commits_{mutex_};
};

}  // namespace lifed
