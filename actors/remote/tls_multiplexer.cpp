#include "actors/remote/tls_multiplexer.hpp"

#include <openssl/err.h>

#include <caf/io/network/default_multiplexer.hpp>
#include <caf/io/network/stream_impl.hpp>
#include <caf/openssl/session.hpp>

namespace lifed {
namespace {

namespace network = caf::io::network;
using network::native_socket;
using network::rw_state;

enum class Side { accepting, connecting };

/// Reads and writes through CAF's TLS session, and empties OpenSSL's queue of errors before each.
class TlsTransport {
 public:
  TlsTransport(caf::actor_system& system, native_socket socket, Side side)
      : session_(caf::openssl::make_session(system, socket, side == Side::accepting)) {}

  rw_state read_some(size_t& done, native_socket socket, void* bytes, size_t size) {
    ERR_clear_error();
    return session_ ? session_->read_some(done, socket, bytes, size) : rw_state::failure;
  }

  rw_state write_some(size_t& done, native_socket socket, const void* bytes, size_t size) {
    ERR_clear_error();
    return session_ ? session_->write_some(done, socket, bytes, size) : rw_state::failure;
  }

  bool must_read_more(native_socket socket, size_t threshold) {
    return session_ && session_->must_read_more(socket, threshold);
  }

 private:
  caf::openssl::session_ptr session_;  ///< Null if the handshake failed at once.
};

/// One connection, which CAF calls a scribe. It passes every call on to its stream.
class TlsConnection final : public caf::io::scribe {
 public:
  // The stream makes the socket non-blocking before it builds the transport.
  TlsConnection(network::default_multiplexer& multiplexer, native_socket socket, Side side)
      : scribe(network::conn_hdl_from_socket(socket)),
        stream_(multiplexer, socket, multiplexer.system(), socket, side) {
    network::keepalive(socket, true);
  }

  void configure_read(caf::io::receive_policy::config policy) override {
    stream_.configure_read(policy);
    if (std::exchange(started_, true)) return;
    stream_.start(this);
    // The handshake may be waiting for its turn to write.
    stream_.force_empty_write(this);
  }

  void graceful_shutdown() override {
    stream_.graceful_shutdown();
    detach(&stream_.backend(), false);
  }

  void ack_writes(bool enable) override { stream_.ack_writes(enable); }
  std::vector<char>& wr_buf() override { return stream_.wr_buf(); }
  std::vector<char>& rd_buf() override { return stream_.rd_buf(); }
  void flush() override { stream_.flush(this); }
  void add_to_loop() override { stream_.activate(this); }
  void remove_from_loop() override { stream_.passivate(); }

  std::string addr() const override {
    const auto address = network::remote_addr_of_fd(stream_.fd());
    return address ? *address : "";
  }

  uint16_t port() const override {
    const auto number = network::remote_port_of_fd(stream_.fd());
    return number ? *number : 0;
  }

 private:
  network::stream_impl<TlsTransport> stream_;
  bool started_ = false;
};

/// CAF's event loop for sockets, which makes each of its connections a `TlsConnection`.
class TlsMultiplexer final : public network::default_multiplexer {
 public:
  using default_multiplexer::default_multiplexer;

  caf::io::scribe_ptr new_scribe(native_socket accepted) override {
    return caf::make_counted<TlsConnection>(*this, accepted, Side::accepting);
  }

  caf::expected<caf::io::scribe_ptr> new_tcp_scribe(const std::string& host,
                                                    uint16_t port) override {
    const auto socket = network::new_tcp_connection(host, port);
    if (!socket) return socket.error();
    return caf::io::scribe_ptr(caf::make_counted<TlsConnection>(*this, *socket, Side::connecting));
  }
};

}  // namespace

std::unique_ptr<network::multiplexer> make_tls_multiplexer(caf::actor_system& system) {
  return std::make_unique<TlsMultiplexer>(&system);
}

}  // namespace lifed
