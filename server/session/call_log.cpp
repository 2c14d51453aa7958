#include "server/session/call_log.hpp"

#include <utility>

#include "life/base/limits.hpp"

namespace lifed {
namespace {

/// A client that leaves during a call quicker than this most likely never meant to wait for the
/// reply, and will not resend.
constexpr double kShortestResentSeconds = 0.1;

}  // namespace

void CallLog::add_call(Call call, const UniverseChoice& universe) {
  if (overflowed_) return;
  if (calls_.empty()) {
    since_first_call_ = {};
    first_universe_ = universe.name();
  }
  bytes_ += sizeof(call);
  calls_.push_back(std::move(call));
}

void CallLog::add_reply(uint64_t ticket, std::string_view text) {
  if (answered_ == calls_.size() || ticket < calls_[answered_].ticket) return;
  bytes_ += text.size();
  if (bytes_ > limits::kRememberedCallBytes) {
    clear();
    overflowed_ = true;
    return;
  }
  Call& call = calls_[answered_];
  call.reply += text;
  if (ticket + 1 == call.end_ticket) ++answered_;
}

void CallLog::note_sent(bool idle, const UniverseChoice& universe) {
  if (lost_) return;
  if (idle && (calls_.empty() || since_first_call_.seconds() < kShortestResentSeconds))
    return clear();
  lost_ = peer_.has_left();
  if (lost_) return;
  if (idle) return clear();
  for (; !keeps_answered_calls_ && answered_ > 0; --answered_) {
    bytes_ -= sizeof(Call) + calls_.front().reply.size();
    calls_.pop_front();
    first_universe_ = universe.name();
  }
}

void CallLog::close(UniverseChoice universe) {
  calls_.resize(answered_);
  last_universe_ = std::move(universe);
  closed_.emplace();
  if (on_close_) std::exchange(on_close_, nullptr)();
}

bool CallLog::claim(const Peer& peer, size_t digest, const UniverseChoice& universe) {
  const bool is_resend = !calls_.empty() && calls_.front().digest == digest &&
                         peer.address == peer_.address &&
                         (universe.is_unchosen() || universe.name() == first_universe_);
  if (!is_resend || !peer_.has_left() || (claimant_ && !claimant_->has_left())) return false;
  lost_ = true;
  claimant_ = peer;
  // Wake the previous claimant, which will find that its client has left.
  if (on_close_) std::exchange(on_close_, nullptr)();
  return true;
}

std::optional<std::string> CallLog::take_reply(size_t digest) {
  std::optional<std::string> reply;
  if (calls_.empty() || calls_.front().digest != digest) {
    clear();
  } else {
    reply = std::move(calls_.front().reply);
    calls_.pop_front();
  }
  return reply;
}

bool CallLog::has_expired() const {
  return closed_ && (calls_.empty() || closed_->seconds() > limits::kResendSeconds);
}

void CallLog::clear() {
  calls_.clear();
  answered_ = bytes_ = 0;
  overflowed_ = false;
}

}  // namespace lifed
