#include "server/net/stream.hpp"

#include <fmt/format.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <boost/asio/ssl.hpp>

#include "actors/remote/tls.hpp"
#include "life/base/limits.hpp"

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

std::optional<std::string> certified_name(asio::ssl::context& tls,
                                          const asio::ip::address& address) {
  X509* certificate = SSL_CTX_get0_certificate(tls.native_handle());
  if (X509_check_ip_asc(certificate, address.to_string().c_str(), 0) == 1) return std::nullopt;
  if (address.is_loopback() && X509_check_host(certificate, "localhost", 0, 0, nullptr) == 1)
    return "localhost";
  const std::unique_ptr<GENERAL_NAMES, void (*)(GENERAL_NAMES*)> names(
      static_cast<GENERAL_NAMES*>(
          X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    const GENERAL_NAME* entry = sk_GENERAL_NAME_value(names.get(), i);
    if (entry->type != GEN_DNS) continue;
    std::string name(reinterpret_cast<const char*>(ASN1_STRING_get0_data(entry->d.dNSName)),
                     ASN1_STRING_length(entry->d.dNSName));
    if (!name.contains('*') && name != "localhost") return name;
  }
  return std::nullopt;
}

struct Stream::Tls : asio::ssl::stream<tcp::socket&> {
  using stream::stream;
};

Stream::Stream(tcp::socket socket, asio::ssl::context* tls, std::shared_ptr<void> client_slot)
    : socket_(std::move(socket)),
      tls_(tls != nullptr ? std::make_unique<Tls>(socket_, *tls) : nullptr),
      deadline_(socket_.get_executor()),
      client_slot_(std::move(client_slot)) {
  boost::system::error_code already_gone;
  socket_.set_option(tcp::no_delay(true), already_gone);
  socket_.set_option(tcp::socket::keep_alive(true), already_gone);
  setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_KEEPIDLE, &kKeepAliveSeconds, sizeof(int));
  // Otherwise the kernel would take megabytes for each client that has stopped reading.
  constexpr int kMostUnsentBytes = 256 * 1024;
  setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMostUnsentBytes,
             sizeof(int));
}

Stream::~Stream() = default;

void Stream::close() {
  boost::system::error_code already_gone;
  socket_.close(already_gone);
}

bool Stream::client_has_left() {
  pollfd watched{socket_.native_handle(), POLLRDHUP, 0};
  return !socket_.is_open() || poll(&watched, 1, 0) > 0;
}

void Stream::close_soon() {
  deadline_.expires_after(std::chrono::seconds(limits::kUnauthenticatedSeconds));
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
