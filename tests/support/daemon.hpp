#pragma once

#include <string>
#include <thread>

#include "server/net/server.hpp"

namespace lifed::test {

/// A server inside the test's process, on free ports and a thread of its own.
class Daemon {
 public:
  explicit Daemon(const Server::Options& options = {.threads = 2})
      : server_(options), port_(server_.port()), thread_([this] { server_.run(); }) {}
  ~Daemon() { stop(); }
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;

  uint16_t port() const { return port_; }
  uint16_t http_port() const { return http_port_; }
  uint16_t cluster_port() const { return server_.cluster_port(); }
  void stop() {
    server_.stop();
    if (thread_.joinable()) thread_.join();
  }

 private:
  Server server_;
  uint16_t port_;
  uint16_t http_port_ = server_.http_port();
  std::thread thread_;
};

/// A raw client socket.
class Socket {
 public:
  explicit Socket(uint16_t port);
  explicit Socket(const Daemon& daemon) : Socket(daemon.port()) {}
  ~Socket();
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;

  void send(std::string_view bytes) const;
  void close_sending() const;
  /// Reads a line, and returns it without its line feed. Throws if the connection ends first.
  std::string line();
  std::string bytes(size_t count);
  /// Reads everything until the connection ends.
  std::string rest();

  /// Reads a plain reply, with the lines that follow it.
  std::string reply();
  std::string ask(const std::string& request);

 private:
  bool fill();

  int descriptor_;
  std::string unread_;
};

/// The value of `key` in a line of `key=value` fields.
std::string field(const std::string& line, const std::string& key);

}  // namespace lifed::test
