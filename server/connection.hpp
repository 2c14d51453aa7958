#pragma once

#include <boost/asio/any_completion_handler.hpp>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "server/session.hpp"

namespace lifed {

namespace asio = boost::asio;

/// Carries a session over a socket, with one coroutine for each direction.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(asio::ip::tcp::socket socket, Services& services);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  void start();
  /// Takes no more requests, and closes once those under way have been answered.
  void finish();

 private:
  /// Where one coroutine waits for the session to change.
  class Signal {
   public:
    asio::awaitable<void> wait();
    void notify(const asio::any_io_executor& executor);

   private:
    // Optional, because in Boost 1.81 assigning to such a handler recurses without end.
    std::optional<asio::any_completion_handler<void()>> waiter_;
  };

  asio::awaitable<void> read_requests();
  asio::awaitable<void> after_last_request();
  asio::awaitable<void> write_replies();
  void on_change();
  void close();

  asio::ip::tcp::socket socket_;
  asio::steady_timer linger_;
  std::shared_ptr<Session> session_;
  Parser parser_;
  Signal room_;
  Signal output_;
  bool reading_ = true;
};

}  // namespace lifed
