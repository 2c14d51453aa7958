#include "server/session/session.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/container_hash/hash.hpp>

namespace lifed {
namespace {

/// The most requests, and the most bytes of requests, that one connection may have under way.
constexpr size_t kPipelineDepth = 1024;
constexpr size_t kPipelineBytes = 16 * limits::kMebibyte;
/// Short replies are gathered into writes of about this size.
constexpr size_t kChunkBytes = size_t{64} * 1024;

size_t bytes_of(const Frame& frame) {
  size_t bytes = sizeof(frame);
  for (const std::string& word : frame.words) bytes += sizeof(std::string) + word.size();
  return bytes;
}

/// How a request may be pipelined. A tick with `diff=` runs alone, because a pipeline of ticks that
/// each list their cells might not fit in memory.
Pipelining pipelining_of(const Command* command, const Frame& frame) {
  if (command == nullptr) return Pipelining::alone;
  const auto asks_for_cells = [](const auto& word) { return boost::istarts_with(word, "diff="); };
  const bool large =
      command->pipelining == Pipelining::ticks && std::ranges::any_of(frame.words, asks_for_cells);
  return large ? Pipelining::alone : command->pipelining;
}

EncodedReplies encode_results(const Outcome& outcome, size_t strokes, Style style) {
  EncodedReplies replies;
  auto& [text, ends] = replies;
  ends.reserve(strokes - 1);
  // One record is reused for all strokes, since building a record takes longer than applying a
  // stroke.
  Record record = outcome.refusal ? Record() : edit_record(*outcome.after, {});
  for (size_t i = 0; i < strokes; ++i) {
    if (const auto& refusal = outcome.refusal ? outcome.refusal : outcome.results[i].refusal) {
      text += encode(*refusal, style);
    } else {
      set_result(record, outcome.results[i]);
      append_encoded(text, record, style);
    }
    if (i == 0) text.reserve(strokes * (text.size() + 8));
    if (i + 1 < strokes) ends.push_back(text.size());
  }
  return replies;
}

size_t digest_of_words(const Words& words) {
  size_t digest = 0;
  for (const std::string& word : words) boost::hash_combine(digest, std::hash<std::string>()(word));
  return digest;
}

}  // namespace

void refuse_unauthenticated() {
  throw Refusal(Code::auth, "this daemon needs its token: auth TOKEN");
}

Session::Session(Services& services, Peer peer, std::function<void()> on_change)
    : services_(services),
      on_change_(std::move(on_change)),
      trusted_(!services.token.required()),
      memory_(services.runtime.context()),
      arriving_(services.runtime.context()),
      subscriptions_(services,
                     [this] {
                       if (on_change_) on_change_();
                     }),
      peer_(std::move(peer)) {}

bool Session::has_room() const { return waiting_.empty() && can_start(); }

bool Session::can_start() const {
  return replies_.size() < kPipelineDepth && request_bytes_ < kPipelineBytes &&
         !has_too_much_unread() && !paused_;
}

bool Session::has_too_much_unread() const {
  if (!trusted_) return output_bytes_ >= limits::kUnauthenticatedBytes;
  if (output_bytes_ >= limits::kUnreadReplyBytes) return true;
  // Other clients' unread replies must not make a transaction let go of its universe.
  if (output_bytes_ < kChunkBytes || isolation_.transaction() != 0) return false;
  const size_t for_all = std::max(limits::kUnreadReplyBytes, host().context().memory / 8);
  return services_.unread_bytes >= for_all;
}

void Session::count_memory() {
  const size_t unread = output_bytes_ + sending_bytes_;
  services_.unread_bytes += unread - std::exchange(counted_unread_, unread);
  memory_.set(unread + request_bytes_ + (multi_ ? multi_->bytes : 0));
}

void Session::accept(Frame frame) {
  if (ended_) return;
  const Command* command = nullptr;
  if (!frame.words.empty()) {
    const auto unknown = refusal_of([&] { command = &find_command(frame.words.front()); });
    if (!frame.error) frame.error = unknown;
  }
  waiting_.push_back({std::move(frame), command});
  start_waiting();
}

void Session::start_waiting() {
  end_isolation_if_due();
  while (!waiting_.empty() && can_start()) {
    const auto& [frame, command, in_transaction] = waiting_.front();
    const Pipelining pipelining = pipelining_of(command, frame);
    if (!replies_.empty() && (pipelining == Pipelining::alone || pipelining != pipelining_)) return;
    if (wait_for_earlier_connection(waiting_.front())) return;
    if (command != nullptr && command->scope == Scope::universe &&
        wait_for_universe(waiting_.front()))
      return;
    pipelining_ = pipelining;
    Waiting next = std::move(waiting_.front());
    waiting_.pop_front();
    start(std::move(next));
    if (waiting_.empty()) arriving_.set(0);
    count_memory();
  }
}

void Session::go_on() {
  start_waiting();
  flush();
  count_memory();
  if (on_change_) on_change_();
}

Style Session::style_for(const Frame& frame) const {
  return chosen_style.value_or(frame.resp ? resp_style : Style::plain);
}

/// Holds back further requests until the returned function is called, on any thread.
std::function<void()> Session::pause_requests() {
  paused_ = true;
  return [self = self()] {
    self->services_.on_io_thread([self] {
      self->paused_ = false;
      // A resend whose client has left again must not run: the next resend takes its place.
      if (self->earlier_log_ && self->peer_.has_left()) self->end();
      self->go_on();
    });
  };
}

/// Pauses the requests while this one's universe is loading, or until its transaction holds that
/// universe. Returns false if there is no need to wait.
bool Session::wait_for_universe(const Waiting& request) {
  if (!trusted_) return false;
  UniversePtr found;
  refusal_of([&] {
    const std::string name = universe_for(request.frame.words, false, style_for(request.frame));
    if (!stroke_batch_ || stroke_batch_->universe->name() != name) found = host().try_find(name);
  });
  if (!found) return false;
  if (found->is_loading()) {
    found->when_loaded(pause_requests());
    return true;
  }
  if (!request.in_transaction || !isolation_.needs_hold_on(found)) return false;
  if (replies_.empty()) isolation_.hold(found, pause_requests());
  return true;
}

void Session::end_isolation_if_due() {
  if (paused_) return;
  if (first_ticket_ >= transaction_end_ || (ended_ && replies_.empty())) return isolation_.end();
  // A client that has stopped reading must not keep the universe from everyone else.
  if (replies_.empty() && has_too_much_unread()) isolation_.release();
}

CallLog& Session::expect_resends() {
  if (!log_) log_ = services_.call_logs.emplace_back(std::make_shared<CallLog>(peer_));
  return *log_;
}

/// Whether a request is a call that must not run twice. A transaction is one call, made by `exec`.
bool Session::is_logged(const Waiting& request) const {
  if (!log_ || request.frame.error || request.in_transaction) return false;
  if (multi_) return request.command->name == "exec" && !multi_->spoiled;
  return request.command->scope != Scope::connection;
}

size_t Session::digest_of(const Waiting& request) const {
  size_t digest = multi_ ? multi_->digest : digest_of_words(request.frame.words);
  boost::hash_combine(digest, style_for(request.frame));
  return digest;
}

/// If this connection's first call is a resend, and the original is still under way, holds back
/// requests until the original is done, and returns true.
bool Session::wait_for_earlier_connection(const Waiting& request) {
  if (has_called_ || !is_logged(request)) return false;
  has_called_ = true;
  const size_t digest = digest_of(request);
  const auto earlier = std::ranges::find_if(services_.call_logs, [&](const CallLogPtr& log) {
    return log->claim(peer_, digest, universe);
  });
  if (earlier == services_.call_logs.end()) return false;
  earlier_log_ = *earlier;
  if (earlier_log_->is_closed()) return false;
  earlier_log_->when_closed(pause_requests());
  return true;
}

/// Logs a call. Returns true if it is a resend, and has been given the original's reply.
bool Session::log_or_replay(const Waiting& request, const Responder& respond) {
  const size_t digest = digest_of(request);
  std::optional<std::string> reply = earlier_log_ ? earlier_log_->take_reply(digest) : std::nullopt;
  const size_t replies = 1 + (multi_ && !reply ? multi_->requests.size() : 0);
  log_->add_call({digest, respond.ticket(), respond.ticket() + replies}, universe);
  if (!reply) {
    earlier_log_ = nullptr;
    return false;
  }
  multi_.reset();
  universe = earlier_log_->last_universe();
  send(respond.ticket(), {std::move(*reply)});
  return true;
}

void Session::add_stroke(Stroke stroke, const Call& call) {
  if (stroke_batch_ &&
      (stroke_batch_->first.style() != call.respond.style() ||
       stroke_batch_->first.ticket() + stroke_batch_->strokes.size() != call.respond.ticket() ||
       stroke_batch_->universe->name() != call.universe_name))
    flush();
  if (!stroke_batch_) stroke_batch_ = StrokeBatch{call.universe(), call.respond, {}};
  stroke_batch_->strokes.push_back(std::move(stroke));
}

void Session::flush() {
  auto batch = std::exchange(stroke_batch_, std::nullopt);
  if (!batch) return;
  const size_t count = batch->strokes.size();
  batch->universe->submit(
      Edit{std::move(batch->strokes), {}, batch->first.command()},
      [self = self(), ticket = batch->first.ticket(), style = batch->first.style(), count](
          const Outcome& outcome) { self->send(ticket, encode_results(outcome, count, style)); },
      transaction());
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
  const Responder respond(shared_from_this(), first_ticket_ + replies_.size(),
                          style_for(request.frame));
  replies_.emplace_back();
  request_bytes_ += bytes_of(request.frame);
  ++services_.commands;
  if (request.frame.kind == Frame::Kind::broken) end();
  if (is_logged(request) && log_or_replay(request, respond)) return;
  if (const auto refusal = refusal_of([&] { run(std::move(request), respond); })) respond(*refusal);
}

void Session::run(Waiting request, Responder respond) {
  Frame& frame = request.frame;
  const Command* command = request.command;
  if (!trusted_ && command != nullptr && !command->allowed_before_auth) refuse_unauthenticated();
  if (multi_ && (frame.error || command->in_multi != InMulti::run)) {
    queue(std::move(request));
    return respond(Word{"QUEUED"});
  }
  if (command == nullptr) throw Refusal(*frame.error);
  std::string universe_name = begin_command(*command, frame.words, respond.style());
  if (frame.error) throw Refusal(*frame.error);
  if (respond.style() == Style::resp2 && subscriptions_.size() > 0 && !command->while_subscribed) {
    throw Refusal(Code::busy,
                  fmt::format("a RESP2 subscriber cannot send {}; unsubscribe, or start with "
                              "HELLO 3",
                              command->name));
  }
  respond.describe(command->name, universe_name);
  Call call{Arguments(*command, std::move(frame.words)), *this, std::move(respond),
            std::move(universe_name)};
  command->handler(call);
}

void Session::begin_multi() {
  if (multi_) throw Refusal(Code::busy, "multi has begun already");
  multi_ = Multi{};
}

void Session::queue(Waiting request) {
  const bool was_spoiled = std::exchange(multi_->spoiled, true);
  if (request.command != nullptr && request.command->chooses_universe)
    multi_->chooses_universe = true;
  if (request.frame.error) throw Refusal(*request.frame.error);
  if (request.command->in_multi == InMulti::refused) {
    throw Refusal(Code::busy, fmt::format("{} cannot be queued", request.command->name));
  }
  multi_->bytes += bytes_of(request.frame);
  if (multi_->bytes > limits::kRequestBytes) {
    throw Refusal(Code::limit, fmt::format("multi queues at most {} bytes", limits::kRequestBytes));
  }
  memory_.reserve(multi_->bytes);
  if (log_) boost::hash_combine(multi_->digest, digest_of_words(request.frame.words));
  request.in_transaction = true;
  multi_->requests.push_back(std::move(request));
  multi_->spoiled = was_spoiled;
}

size_t Session::end_multi(bool run) {
  if (!multi_) throw Refusal(Code::syntax, "there has been no multi");
  Multi multi = *std::exchange(multi_, std::nullopt);
  if (!run) return 0;
  if (multi.spoiled) {
    if (multi.chooses_universe) universe.put_in_doubt("the transaction that chose one failed");
    throw Refusal(Code::syntax, "a queued command was refused, so none has run");
  }
  const bool writes = std::ranges::any_of(multi.requests, &Command::writes, &Waiting::command);
  if (multi.requests.size() > 1)
    isolation_.begin(writes ? Isolation::Kind::hold : Isolation::Kind::snapshot);
  waiting_ = std::move(multi.requests);
  transaction_begin_ = first_ticket_ + replies_.size() - 1;
  messages_from_ = transaction_end_ = transaction_begin_ + 1 + waiting_.size();
  transaction_streams_ = false;
  return waiting_.size();
}

void Session::deliver(const Responder& to, Reply reply) {
  const bool bare = std::holds_alternative<Record>(reply) && std::get<Record>(reply).empty();
  send(to.ticket(), {encode(bare ? Word{"OK"} : std::move(reply), to.style())});
}

void Session::send(uint64_t ticket, EncodedReplies replies) {
  services_.on_io_thread([self = self(), ticket, replies = std::move(replies)]() mutable {
    self->complete(ticket, std::move(replies));
  });
}

void Session::complete(uint64_t ticket, EncodedReplies replies) {
  auto& [text, ends] = replies;
  const auto place = replies_.begin() + static_cast<ptrdiff_t>(ticket - first_ticket_);
  // The replies stay in one string, unless the log needs each by itself.
  for (auto i = std::ssize(ends); i > 0; --i) {
    place[i].emplace(log_ ? text.substr(ends[i - 1]) : "");
    if (log_) text.resize(ends[i - 1]);
  }
  *place = std::move(text);
  for (; !replies_.empty() && replies_.front(); ++first_ticket_) {
    if (log_) log_->add_reply(first_ticket_, *replies_.front());
    emit(std::move(*replies_.front()));
    replies_.pop_front();
  }
  if (replies_.empty()) request_bytes_ = 0;
  go_on();
}

void Session::emit(std::string text) {
  if (text.empty() || !on_change_) return;
  output_bytes_ += text.size();
  if (!output_.empty() && output_.back().size() + text.size() <= kChunkBytes) {
    output_.back() += text;
  } else {
    output_.push_back(std::move(text));
  }
}

/// Whether a transaction's replies are being held until its last one, so that progress can be
/// reported meanwhile.
bool Session::holds_transaction() const {
  return first_ticket_ > transaction_begin_ && first_ticket_ < transaction_end_ &&
         !transaction_streams_ && !ended_ && !has_too_much_unread();
}

void Session::report_progress() {
  const bool in_array = transaction_streams_ && first_ticket_ < transaction_end_;
  const bool waits = !waiting_.empty() || !replies_.empty();
  if (!waits || in_array || chosen_style || resp_style != Style::resp3 || !on_change_) return;
  if (!unsent_progress_.empty() || (!output_.empty() && !holds_transaction())) return;
  unsent_progress_ = progress_.next();
  on_change_();
}

std::string Session::take_output() {
  std::string out = next_output();
  sending_bytes_ = out.size();
  count_memory();
  return out;
}

std::string Session::next_output() {
  if (!unsent_progress_.empty()) return std::exchange(unsent_progress_, {});
  if (holds_transaction()) {
    // The transaction may have been waiting for other clients to read their replies.
    start_waiting();
    flush();
    return {};
  }
  if (output_.empty()) {
    // No message may overtake the reply to `subscribe`, or come inside the reply to `exec`.
    if (first_ticket_ < messages_from_) return {};
    const std::string messages = subscriptions_.take_messages();
    return messages.empty() ? messages : progress_.end_push() + messages;
  }
  if (std::string end = progress_.end_push(); !end.empty()) return end;
  progress_.restart();
  transaction_streams_ = first_ticket_ > transaction_begin_;
  std::string out = std::move(output_.front());
  output_.pop_front();
  output_bytes_ -= out.size();
  start_waiting();
  flush();
  if (log_ && output_.empty()) log_->note_sent(idle(), universe);
  return out;
}

void Session::end() {
  flush();
  ended_ = true;
  waiting_.clear();
  subscriptions_.clear();
  end_isolation_if_due();
}

void Session::detach() {
  end();
  output_.clear();
  output_bytes_ = sending_bytes_ = 0;
  count_memory();
  on_change_ = nullptr;
  if (log_) log_->close(universe);
}

void Session::subscribe(const std::string& channel, Style style) {
  messages_from_ = first_ticket_ + replies_.size();
  subscriptions_.add(channel, style);
}

}  // namespace lifed
