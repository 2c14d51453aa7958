#include "server/stream.hpp"

#include <fmt/format.h>
#include <netinet/tcp.h>

#include <boost/asio/ssl.hpp>

#include "actors/trust.hpp"
#include "life/limits.hpp"

namespace lifed {
namespace {

using asio::ip::tcp;

constexpr int kKeepAliveSeconds = 60;

}  // namespace

std::shared_ptr<asio::ssl::context> make_tls(const std::string& certificate,
                                             const std::string& key) {
  auto tls = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(tls->native_handle(), TLS1_2_VERSION);
  load_identity(tls->native_handle(), certificate, key);
  return tls;
}

struct Stream::Tls : asio::ssl::stream<tcp::socket&> {
  using stream::stream;
};

Stream::Stream(tcp::socket socket, asio::ssl::context* tls, std::shared_ptr<void> seat)
    : socket_(std::move(socket)),
      tls_(tls != nullptr ? std::make_unique<Tls>(socket_, *tls) : nullptr),
      deadline_(socket_.get_executor()),
      seat_(std::move(seat)) {
  boost::system::error_code already_gone;
  socket_.set_option(tcp::no_delay(true), already_gone);
  socket_.set_option(tcp::socket::keep_alive(true), already_gone);
  setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_KEEPIDLE, &kKeepAliveSeconds, sizeof(int));
}

Stream::~Stream() = default;

void Stream::close() {
  boost::system::error_code already_gone;
  socket_.close(already_gone);
}

void Stream::close_soon() {
  deadline_.expires_after(std::chrono::seconds(limits::kStrangerSeconds));
  deadline_.async_wait([weak = weak_from_this()](const boost::system::error_code& cancelled) {
    if (const auto self = weak.lock(); self && !cancelled) self->close();
  });
}

asio::awaitable<bool> Stream::shake_hands() {
  if (!tls_) co_return true;
  const auto [error] = co_await tls_->async_handshake(asio::ssl::stream_base::server, kWithError);
  co_return !error;
}

void Stream::read_tls(asio::mutable_buffer into, std::function<Signature> done) {
  tls_->async_read_some(into, std::move(done));
}

void Stream::write_tls(asio::const_buffer from, std::function<Signature> done) {
  tls_->async_write_some(from, std::move(done));
}

}  // namespace lifed
