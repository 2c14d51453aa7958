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

Session::Session(Services& services, std::function<void()> on_change)
    : services_(services), on_change_(std::move(on_change)) {}

bool Session::has_room() const { return waiting_.empty() && can_start(); }

bool Session::can_start() const {
  return replies_.size() < kPipelineDepth && request_bytes_ < kPipelineBytes &&
         output_bytes_ < limits::kUnreadReplyBytes;
}

void Session::accept(Frame frame) {
  if (ended_) return;
  const Command* command = nullptr;
  try {
    if (!frame.error) command = &find_command(frame.words.front());
  } catch (const Refusal& refusal) {
    frame.error = refusal;
  }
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
    lane_ = lane;
    Waiting next = std::move(waiting_.front());
    waiting_.pop_front();
    start(std::move(next));
  }
}

void Session::start(Waiting request) {
  auto& [frame, command] = request;
  const Style style = chosen_style.value_or(frame.resp ? resp_style : Style::plain);
  const Responder respond(shared_from_this(), first_ticket_ + replies_.size(), style);
  replies_.emplace_back();
  request_bytes_ += bytes_of(frame);
  ++services_.commands;
  if (frame.kind == Frame::Kind::broken) end();
  try {
    if (batch_ && (frame.error || command->in_batch != InBatch::run)) {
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
  } catch (const Refusal& refusal) {
    respond(refusal);
  } catch (const std::bad_alloc&) {
    respond(out_of_memory());
  }
}

void Session::begin_batch() {
  if (batch_) throw Refusal(Code::busy, "multi has begun already");
  batch_ = Queued{};
}

void Session::queue(Waiting request) {
  const bool was_spoiled = std::exchange(batch_->spoiled, true);
  if (request.frame.error) throw Refusal(*request.frame.error);
  if (request.command->in_batch == InBatch::refused) {
    throw Refusal(Code::busy, fmt::format("{} cannot be queued", request.command->name));
  }
  batch_->bytes += bytes_of(request.frame);
  if (batch_->bytes > limits::kRequestBytes) {
    throw Refusal(Code::limit, fmt::format("multi queues at most {} bytes", limits::kRequestBytes));
  }
  batch_->requests.push_back(std::move(request));
  batch_->spoiled = was_spoiled;
}

size_t Session::end_batch(bool run) {
  if (!batch_) throw Refusal(Code::syntax, "there has been no multi");
  Queued batch = *std::exchange(batch_, std::nullopt);
  if (!run) return 0;
  if (batch.spoiled) throw Refusal(Code::syntax, "a queued command was refused, so none has run");
  waiting_ = std::move(batch.requests);
  messages_from_ = first_ticket_ + replies_.size() + waiting_.size();
  return waiting_.size();
}

void Session::complete(uint64_t ticket, std::string text) {
  replies_[ticket - first_ticket_] = std::move(text);
  for (; !replies_.empty() && replies_.front(); ++first_ticket_) {
    emit(std::move(*replies_.front()));
    replies_.pop_front();
  }
  if (replies_.empty()) request_bytes_ = 0;
  start_waiting();
  if (on_change_) on_change_();
}

void Session::emit(std::string text) {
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
    return out;
  }
  // No message may overtake the reply to `subscribe`, or come inside that to `exec`.
  if (first_ticket_ < messages_from_) return out;
  // Messages are written only when the client is ready for them. The channels take turns.
  auto next = subscriptions_.upper_bound(last_served_);
  for (size_t i = 0; i < subscriptions_.size() && out.size() < kChunkBytes; ++i, ++next) {
    if (next == subscriptions_.end()) next = subscriptions_.begin();
    const auto& [channel, stream] = *next;
    while (out.size() < kChunkBytes) {
      const auto message = stream.subscription->next();
      if (!message) break;
      out += encode_message(channel, *message, stream.style);
      last_served_ = channel;
    }
  }
  return out;
}

void Session::end() {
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
  for (const auto& [name, stream] : subscriptions_) names.push_back(name);
  return names;
}

}  // namespace lifed
