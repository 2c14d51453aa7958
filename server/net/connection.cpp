#include "server/net/connection.hpp"

#include <spdlog/spdlog.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>

namespace lifed {
namespace {

using asio::ip::tcp;
using namespace std::chrono_literals;

constexpr size_t kReadBytes = size_t{64} * 1024;
/// How long to keep reading after the last reply. Closing a socket with unread input resets it, and
/// the client could lose that reply.
constexpr auto kLinger = 2s;

void note_foreign_request() {
  thread_local std::chrono::steady_clock::time_point quiet_until;
  const auto now = std::chrono::steady_clock::now();
  if (now < quiet_until) return;
  quiet_until = now + 1min;
  spdlog::warn("closed a connection that spoke HTTP or TLS; a web page may be trying this port");
}

Peer peer_of(Stream& stream) {
  boost::system::error_code already_gone;
  return {stream.socket().remote_endpoint(already_gone).address().to_string(),
          [weak = stream.weak_from_this()] {
            const StreamPtr still_open = weak.lock();
            return !still_open || still_open->client_has_left();
          }};
}

class ByteTransport final : public Transport {
 public:
  using Transport::Transport;

  asio::awaitable<size_t> read(std::span<char> into) override {
    const auto [error, size] =
        co_await stream().async_read_some(asio::buffer(into.data(), into.size()), kWithError);
    co_return size;
  }

  asio::awaitable<bool> write(std::string_view bytes) override {
    const auto [error, size] =
        co_await asio::async_write(stream(), asio::buffer(bytes), kWithError);
    co_return !error;
  }
};

}  // namespace

std::unique_ptr<Transport> make_byte_transport(StreamPtr stream) {
  return std::make_unique<ByteTransport>(std::move(stream));
}

void log_failure(const std::exception_ptr& thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const std::exception& exception) {
    spdlog::error("closed a connection after an error: {}", exception.what());
  }
}

asio::awaitable<void> Connection::Signal::wait() {
  return asio::async_initiate<const asio::use_awaitable_t<>&, void()>(
      [this](auto waiter) { waiter_.emplace(std::move(waiter)); }, asio::use_awaitable);
}

void Connection::Signal::notify(const asio::any_io_executor& executor) {
  if (!waiter_) return;
  asio::post(executor, [waiter = std::move(*waiter_)]() mutable { std::move(waiter)(); });
  waiter_.reset();
}

Connection::Connection(std::unique_ptr<Transport> transport, Services& services)
    : transport_(std::move(transport)),
      socket_(transport_->stream().socket()),
      linger_(socket_.get_executor()),
      session_(std::make_shared<Session>(services, peer_of(transport_->stream()),
                                         [this] { on_change(); })) {
  parser_.on_growth = [this](size_t bytes) { session_->expect_request(bytes); };
}

Connection::~Connection() { session_->detach(); }

void Connection::start() {
  const auto on_end = [self = shared_from_this()](const std::exception_ptr& thrown) {
    log_failure(thrown);
    if (thrown) self->close();
  };
  lift_limits_if_trusted();
  asio::co_spawn(socket_.get_executor(), read_requests(), on_end);
  asio::co_spawn(socket_.get_executor(), write_replies(), on_end);
}

void Connection::finish() {
  session_->end();
  on_change();
}

asio::awaitable<void> Connection::read_requests() {
  const auto buffer = std::make_unique_for_overwrite<std::array<char, kReadBytes>>();
  while (const size_t size = co_await transport_->read(*buffer)) {
    std::string_view input(buffer->data(), size);
    while (!session_->ended()) {
      if (!session_->has_room()) co_await wait_for_room();
      lift_limits_if_trusted();
      std::optional<Frame> frame = parser_.next(input);
      if (!frame) break;
      if (frame->kind == Frame::Kind::foreign) {
        note_foreign_request();
        close();
        break;
      }
      session_->accept(std::move(*frame));
    }
    session_->flush();
  }
  co_await after_last_request();
  reading_ = false;
  linger_.cancel();
  finish();
}

asio::awaitable<void> Connection::wait_for_room() {
  session_->flush();
  while (!session_->has_room() && !session_->ended()) co_await room_.wait();
}

/// Once the client is trusted, lifts the limits on time and request size that an unauthenticated
/// client has.
void Connection::lift_limits_if_trusted() {
  if (!unauthenticated_ || !session_->trusted()) return;
  unauthenticated_ = false;
  transport_->stream().keep_open();
  parser_.set_limit(limits::kRequestBytes);
}

/// The client may have closed only its sending side, and still wait for replies and messages.
asio::awaitable<void> Connection::after_last_request() {
  co_await wait_for_room();
  if (std::optional<Frame> frame = parser_.finish()) session_->accept(std::move(*frame));
  session_->flush();
  while (!session_->idle() && !session_->ended()) co_await room_.wait();
  if (session_->streams_lines()) co_await socket_.async_wait(tcp::socket::wait_error, kWithError);
}

asio::awaitable<void> Connection::write_replies() {
  bool heard = true;
  while (socket_.is_open() && !(session_->ended() && session_->idle())) {
    const std::string bytes = session_->take_output();
    if (bytes.empty()) {
      co_await output_.wait();
      continue;
    }
    // Replies to a client that has gone are dropped, but the requests that it sent are still
    // carried out.
    if (heard) heard = co_await transport_->write(bytes);
    if (!heard) session_->unsubscribe_all();
    if (session_->has_room()) room_.notify(socket_.get_executor());
  }
  if (reading_ && socket_.is_open()) {
    boost::system::error_code already_gone;
    socket_.shutdown(tcp::socket::shutdown_send, already_gone);
    linger_.expires_after(kLinger);
    co_await linger_.async_wait(kWithError);
  }
  close();
}

void Connection::on_change() {
  output_.notify(socket_.get_executor());
  if (session_->has_room() || session_->ended()) room_.notify(socket_.get_executor());
}

void Connection::close() {
  transport_->stream().close();
  finish();
}

}  // namespace lifed
