#pragma once

#include "server/session/channels.hpp"

namespace lifed {

/// One client's subscriptions. Messages are encoded only when the client is ready for them, and
/// only in the client's turn, so that many subscribers do not delay other clients' requests.
class Subscriptions {
 public:
  /// `on_ready` is called, on the sockets' thread, when `take_messages` may have something.
  Subscriptions(Services& services, std::function<void()> on_ready);

  /// Does nothing if the channel is subscribed to already.
  void add(const std::string& channel, Style style);
  void remove(const std::string& channel) { feeds_.erase(channel); }
  void clear() { feeds_.clear(); }

  size_t size() const { return feeds_.size(); }
  std::vector<std::string> channels() const;
  /// Whether the client has subscribed in a line style. Such a client may be `nc`, which keeps
  /// listening after its input has ended.
  bool are_lines() const { return !feeds_.empty() && !is_resp(feeds_.begin()->second.style); }

  /// The next messages, encoded. Empty if there are none, or it is not this client's turn.
  std::string take_messages();

 private:
  struct Feed {
    std::unique_ptr<Subscription> subscription;
    Style style;
  };
  /// Callbacks refer to this weakly, since they may outlive the client.
  struct Turn : std::enable_shared_from_this<Turn> {
    void request(Services& services);

    std::function<void()> on_ready;
    bool requested = false;
    bool granted = false;
  };

  Services& services_;
  std::shared_ptr<Turn> turn_ = std::make_shared<Turn>();
  std::map<std::string, Feed> feeds_;
  std::string last_served_;  ///< The channel that sent last, so that the channels alternate.
  bool may_have_more_ = false;
};

}  // namespace lifed
