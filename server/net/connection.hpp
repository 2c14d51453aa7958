#pragma once

#include <boost/asio/any_completion_handler.hpp>
#include <span>

#include "server/net/stream.hpp"
#include "server/session/session.hpp"

namespace lifed {

/// How requests and replies travel over a stream: as they are, or in a WebSocket's messages.
class Transport {
 public:
  explicit Transport(StreamPtr stream) : stream_(std::move(stream)) {}
  virtual ~Transport() = default;

  Stream& stream() const { return *stream_; }
  /// Reads some bytes, and returns how many. Returns 0 at the end of the stream.
  virtual asio::awaitable<size_t> read(std::span<char> into) = 0;
  /// Returns false if the client has gone.
  virtual asio::awaitable<bool> write(std::string_view bytes) = 0;

 private:
  StreamPtr stream_;
};

std::unique_ptr<Transport> make_byte_transport(StreamPtr stream);

/// The completion handler of a client's coroutine. It logs the exception, if there is one.
void log_failure(const std::exception_ptr& thrown);

/// Carries a session over a transport, with one coroutine for each direction.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(std::unique_ptr<Transport> transport, Services& services);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  void start();
  /// Takes no more requests, and closes once those under way have been answered.
  void finish();
  void report_progress() { session_->report_progress(); }

 private:
  /// Lets one coroutine wait until the session changes.
  class Signal {
   public:
    asio::awaitable<void> wait();
    void notify(const asio::any_io_executor& executor);

   private:
    // Optional, because in Boost 1.81 assigning to such a handler recurses without end.
    std::optional<asio::any_completion_handler<void()>> waiter_;
  };

  asio::awaitable<void> read_requests();
  asio::awaitable<void> wait_for_room();
  asio::awaitable<void> after_last_request();
  asio::awaitable<void> write_replies();
  void lift_limits_if_trusted();
  void on_change();
  void close();

  std::unique_ptr<Transport> transport_;
  asio::ip::tcp::socket& socket_;
  asio::steady_timer linger_;
  std::shared_ptr<Session> session_;
  Parser parser_{limits::kUnauthenticatedBytes};
  bool unauthenticated_ = true;
  Signal room_;
  Signal output_;
  bool reading_ = true;
};

}  // namespace lifed
