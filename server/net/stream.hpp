#pragma once

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <functional>
#include <memory>
#include <optional>

namespace boost::asio::ssl {
class context;  // NOLINT(readability-identifier-naming): Asio's name.
}

namespace lifed {

namespace asio = boost::asio;

inline constexpr auto kWithError = asio::as_tuple(asio::use_awaitable);

/// Makes a server's TLS context from a certificate chain and key in PEM files. Throws if they
/// cannot be used.
std::shared_ptr<asio::ssl::context> make_tls(const std::string& certificate,
                                             const std::string& key);

/// Returns a host name that the certificate is valid for, to use in place of `address`. Returns
/// nothing if the certificate is valid for the address itself, or has no usable name.
std::optional<std::string> certified_name(asio::ssl::context& tls,
                                          const asio::ip::address& address);

/// A client's socket, with or without TLS, as a stream that Asio and Beast can use.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  using executor_type = asio::any_io_executor;

  /// `tls` may be null. `client_slot` is held until the stream is destroyed, which lets the server
  /// count its clients.
  Stream(asio::ip::tcp::socket socket, asio::ssl::context* tls, std::shared_ptr<void> client_slot);
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  executor_type get_executor() { return socket_.get_executor(); }
  asio::ip::tcp::socket& socket() { return socket_; }
  void close();
  /// Whether the client has closed its end, even if what it sent before has not all been read.
  bool client_has_left();

  /// Closes the socket when the time allowed to an unauthenticated client is up, unless `keep_open`
  /// is called first.
  void close_soon();
  void keep_open() { deadline_.cancel(); }

  /// Does the TLS handshake, if TLS is on. Returns false if the handshake fails.
  asio::awaitable<bool> shake_hands();

  template <class Buffers, class Token>
  auto async_read_some(const Buffers& buffers, Token&& token) {
    return asio::async_initiate<Token, Signature>(
        [this](auto handler, const Buffers& into) {
          if (!tls_) return socket_.async_read_some(into, std::move(handler));
          read_tls(first<asio::mutable_buffer>(into), erased(std::move(handler)));
        },
        token, buffers);
  }

  template <class Buffers, class Token>
  auto async_write_some(const Buffers& buffers, Token&& token) {
    return asio::async_initiate<Token, Signature>(
        [this](auto handler, const Buffers& from) {
          if (!tls_) return socket_.async_write_some(from, std::move(handler));
          write_tls(first<asio::const_buffer>(from), erased(std::move(handler)));
        },
        token, buffers);
  }

 private:
  using Signature = void(boost::system::error_code, size_t);
  struct Tls;

  /// Erases a handler's type, so that the TLS code is compiled once and not for each kind of
  /// handler.
  template <class Handler>
  static std::function<Signature> erased(Handler handler) {
    return [held = std::make_shared<Handler>(std::move(handler))](auto error, size_t size) {
      std::move (*held)(error, size);
    };
  }
  template <class Buffer>
  static Buffer first(const auto& buffers) {
    const auto end = asio::buffer_sequence_end(buffers);
    for (auto next = asio::buffer_sequence_begin(buffers); next != end; ++next) {
      if (const Buffer buffer = *next; buffer.size() > 0) return buffer;
    }
    return {};
  }
  void read_tls(asio::mutable_buffer into, std::function<Signature> done);
  void write_tls(asio::const_buffer from, std::function<Signature> done);

  asio::ip::tcp::socket socket_;
  std::unique_ptr<Tls> tls_;
  asio::steady_timer deadline_;
  std::shared_ptr<void> client_slot_;
};

using StreamPtr = std::shared_ptr<Stream>;

}  // namespace lifed
