#include "server/session/subscriptions.hpp"

#include <ranges>

#include "server/protocol/encoding.hpp"

namespace lifed {
namespace {

/// To encode this much takes a fraction of a millisecond.
constexpr size_t kBytesInATurn = size_t{16} * 1024;

}  // namespace

Subscriptions::Subscriptions(Services& services, std::function<void()> on_ready)
    : services_(services) {
  turn_->on_ready = std::move(on_ready);
}

void Subscriptions::Turn::request(Services& services) {
  if (granted || std::exchange(requested, true)) return;
  services.in_turn([weak = weak_from_this()] {
    const auto turn = weak.lock();
    if (!turn) return;
    turn->requested = false;
    turn->granted = true;
    turn->on_ready();
  });
}

void Subscriptions::add(const std::string& channel, Style style) {
  if (feeds_.contains(channel)) return;
  const auto wake = [weak = std::weak_ptr(turn_), &services = services_] {
    services.on_io_thread([weak, &services] {
      if (const auto turn = weak.lock()) turn->request(services);
    });
  };
  feeds_[channel] = {services_.channels.subscribe(channel, services_, wake), style};
}

std::vector<std::string> Subscriptions::channels() const {
  return feeds_ | std::views::keys | std::ranges::to<std::vector>();
}

std::string Subscriptions::take_messages() {
  std::string out;
  if (!std::exchange(turn_->granted, false)) {
    if (std::exchange(may_have_more_, false)) turn_->request(services_);
    return out;
  }
  auto next = feeds_.upper_bound(last_served_);
  for (size_t i = 0; i < feeds_.size() && out.size() < kBytesInATurn; ++i, ++next) {
    if (next == feeds_.end()) next = feeds_.begin();
    const auto& [channel, feed] = *next;
    while (out.size() < kBytesInATurn) {
      const auto message = feed.subscription->next();
      if (!message) break;
      out += encode_message(channel, *message, feed.style);
      last_served_ = channel;
    }
  }
  may_have_more_ = out.size() >= kBytesInATurn;
  return out;
}

}  // namespace lifed
