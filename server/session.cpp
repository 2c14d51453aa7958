#include "server/session.hpp"

#include <fmt/format.h>

namespace lifed {
namespace {

/// How far a connection gets ahead of its universe.
constexpr size_t kPipelineDepth = 1024;
constexpr size_t kPipelineBytes = 16 * limits::kMebibyte;
/// Short replies are gathered into writes of about this size.
constexpr size_t kChunkBytes = size_t{64} * 1024;

size_t bytes_of(const Frame& frame) {
  size_t bytes = sizeof(frame);
  for (const std::string& word : frame.words) bytes += sizeof(std::string) + word.size();
  return bytes;
}

bool is_option(const std::string& word) { return word.find('=') != std::string::npos; }

}  // namespace

void refuse_stranger() { throw Refusal(Code::auth, "this daemon needs its token: auth TOKEN"); }

Session::Session(Services& services, std::function<void()> on_change)
    : services_(services), on_change_(std::move(on_change)), trusted_(!services.token.required()) {}

bool Session::has_room() const { return waiting_.empty() && can_start(); }

bool Session::can_start() const {
  return replies_.size() < kPipelineDepth && request_bytes_ < kPipelineBytes &&
         output_bytes_ < (trusted_ ? limits::kUnreadReplyBytes : limits::kStrangerBytes) &&
         !awaits_loading_;
}

void Session::accept(Frame frame) {
  if (ended_) return;
  const Command* command = nullptr;
  if (!frame.error) frame.error = refusal_of([&] { command = &find_command(frame.words.front()); });
  waiting_.push_back({std::move(frame), command});
  start_waiting();
}

void Session::start_waiting() {
  while (!waiting_.empty() && can_start()) {
    const auto& [frame, command] = waiting_.front();
    Lane lane = command != nullptr ? command->lane : Lane::alone;
    // A tick's option asks for a list of cells, and a pipeline of those would not fit in memory.
    if (lane == Lane::ticks && std::ranges::any_of(frame.words, is_option)) lane = Lane::alone;
    if (!replies_.empty() && (lane == Lane::alone || lane != lane_)) return;
    if (command != nullptr && command->on_universe && wait_for_loading()) return;
    lane_ = lane;
    Waiting next = std::move(waiting_.front());
    waiting_.pop_front();
    start(std::move(next));
  }
}

void Session::go_on() {
  start_waiting();
  flush();
  if (on_change_) on_change_();
}

/// Returns false if there is no need to.
bool Session::wait_for_loading() {
  const LedgerPtr loading = drawing_ || !trusted_ ? nullptr : services_.tree.find_loading(universe);
  if (!loading) return false;
  awaits_loading_ = true;
  loading->when_loaded([self = shared_from_this()] {
    self->services_.on_io_thread([self] {
      self->awaits_loading_ = false;
      self->go_on();
    });
  });
  return true;
}

void Session::add_stroke(Stroke stroke, const Call& call) {
  if (drawing_ && (drawing_->first.style() != call.respond.style() ||
                   drawing_->first.ticket() + drawing_->strokes.size() != call.respond.ticket()))
    flush();
  if (!drawing_) drawing_ = Drawing{call.universe(), call.respond, {}};
  drawing_->strokes.push_back(std::move(stroke));
}

void Session::flush() {
  if (auto drawing = std::exchange(drawing_, std::nullopt))
    submit_strokes(*drawing->universe, std::move(drawing->strokes), drawing->first);
}

void Session::authenticate(std::string_view token) {
  if (services_.token.admits(token)) {
    trusted_ = true;
    return;
  }
  if (++wrong_tokens_ == limits::kTokenTries) end();
  throw Refusal(Code::auth, "that is not the token");
}

void Session::start(Waiting request) {
  Frame& frame = request.frame;
  const Command* command = request.command;
  const Style style = chosen_style.value_or(frame.resp ? resp_style : Style::plain);
  const Responder respond(shared_from_this(), first_ticket_ + replies_.size(), style);
  replies_.emplace_back();
  request_bytes_ += bytes_of(frame);
  ++services_.commands;
  if (frame.kind == Frame::Kind::broken) end();
  const auto refusal = refusal_of([&] {
    if (!trusted_ && command != nullptr && !command->for_strangers) refuse_stranger();
    if (multi_ && (frame.error || command->in_multi != InMulti::run)) {
      queue(std::move(request));
      respond(Word{"QUEUED"});
      return;
    }
    if (frame.error) throw Refusal(*frame.error);
    if (style == Style::resp2 && !subscriptions_.empty() && !command->while_subscribed) {
      throw Refusal(Code::busy, fmt::format("a RESP2 subscriber cannot send {}; unsubscribe, or "
                                            "start with HELLO 3",
                                            command->name));
    }
    Call call{Arguments(*command, std::move(frame.words)), *this, services_, respond};
    command->handler(call);
  });
  if (refusal) respond(*refusal);
}

void Session::begin_multi() {
  if (multi_) throw Refusal(Code::busy, "multi has begun already");
  multi_ = Multi{};
}

void Session::queue(Waiting request) {
  const bool was_spoiled = std::exchange(multi_->spoiled, true);
  if (request.frame.error) throw Refusal(*request.frame.error);
  if (request.command->in_multi == InMulti::refused) {
    throw Refusal(Code::busy, fmt::format("{} cannot be queued", request.command->name));
  }
  multi_->bytes += bytes_of(request.frame);
  if (multi_->bytes > limits::kRequestBytes) {
    throw Refusal(Code::limit, fmt::format("multi queues at most {} bytes", limits::kRequestBytes));
  }
  multi_->requests.push_back(std::move(request));
  multi_->spoiled = was_spoiled;
}

size_t Session::end_multi(bool run) {
  if (!multi_) throw Refusal(Code::syntax, "there has been no multi");
  Multi multi = *std::exchange(multi_, std::nullopt);
  if (!run) return 0;
  if (multi.spoiled) throw Refusal(Code::syntax, "a queued command was refused, so none has run");
  waiting_ = std::move(multi.requests);
  messages_from_ = first_ticket_ + replies_.size() + waiting_.size();
  return waiting_.size();
}

void Session::complete(uint64_t ticket, std::string text, size_t requests) {
  for (size_t i = 0; i < requests; ++i)
    replies_[ticket - first_ticket_ + i] = std::exchange(text, {});
  for (; !replies_.empty() && replies_.front(); ++first_ticket_) {
    emit(std::move(*replies_.front()));
    replies_.pop_front();
  }
  if (replies_.empty()) request_bytes_ = 0;
  go_on();
}

void Session::emit(std::string text) {
  if (text.empty()) return;
  output_bytes_ += text.size();
  if (!output_.empty() && output_.back().size() + text.size() <= kChunkBytes) {
    output_.back() += text;
  } else {
    output_.push_back(std::move(text));
  }
}

std::string Session::take_output() {
  std::string out;
  if (!output_.empty()) {
    out = std::move(output_.front());
    output_.pop_front();
    output_bytes_ -= out.size();
    start_waiting();
    flush();
    return out;
  }
  // No message may overtake the reply to `subscribe`, or come inside that to `exec`.
  if (first_ticket_ < messages_from_) return out;
  // Messages are written only when the client is ready for them. The channels take turns.
  auto next = subscriptions_.upper_bound(last_served_);
  for (size_t i = 0; i < subscriptions_.size() && out.size() < kChunkBytes; ++i, ++next) {
    if (next == subscriptions_.end()) next = subscriptions_.begin();
    const auto& [channel, feed] = *next;
    while (out.size() < kChunkBytes) {
      const auto message = feed.subscription->next();
      if (!message) break;
      out += encode_message(channel, *message, feed.style);
      last_served_ = channel;
    }
  }
  return out;
}

void Session::end() {
  flush();
  ended_ = true;
  waiting_.clear();
  subscriptions_.clear();
}

void Session::detach() {
  end();
  on_change_ = nullptr;
}

void Session::subscribe(const std::string& channel, Style style) {
  if (subscriptions_.contains(channel)) return;
  messages_from_ = first_ticket_ + replies_.size();
  const auto wake = [weak = weak_from_this(), &services = services_] {
    services.on_io_thread([weak] {
      if (const auto session = weak.lock(); session && session->on_change_) session->on_change_();
    });
  };
  subscriptions_[channel] = {services_.channels.subscribe(channel, services_, wake), style};
}

bool Session::streams_lines() const {
  return !subscriptions_.empty() && !is_resp(subscriptions_.begin()->second.style);
}

std::vector<std::string> Session::channels() const {
  std::vector<std::string> names;
  names.reserve(subscriptions_.size());
  for (const auto& [name, feed] : subscriptions_) names.push_back(name);
  return names;
}

}  // namespace lifed
