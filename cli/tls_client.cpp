#include "cli/tls_client.hpp"

#include <fmt/format.h>

#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>

namespace lifed::cli {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

struct AsioTlsClient final : TlsClient {
  AsioTlsClient(tcp::socket& socket, asio::ssl::context& context) : stream(socket, context) {}

  size_t read_some(std::span<char> into, boost::system::error_code& error) override {
    return stream.read_some(asio::buffer(into.data(), into.size()), error);
  }
  void write(std::string_view bytes, boost::system::error_code& error) override {
    asio::write(stream, asio::buffer(bytes), error);
  }

  asio::ssl::stream<tcp::socket&> stream;
};

}  // namespace

std::unique_ptr<TlsClient> start_tls(tcp::socket& socket, const RemoteOptions& options) {
  asio::ssl::context context(asio::ssl::context::tls_client);
  options.tls_authority.empty() ? context.set_default_verify_paths()
                                : context.load_verify_file(options.tls_authority);
  context.set_verify_mode(asio::ssl::verify_peer);
  auto tls = std::make_unique<AsioTlsClient>(socket, context);
  SSL* const session = tls->stream.native_handle();
  SSL_set1_host(session, options.host.c_str());
  boost::system::error_code error;
  // The server name extension is for host names only.
  asio::ip::make_address(options.host, error);
  if (error) SSL_set_tlsext_host_name(session, options.host.c_str());
  if (!tls->stream.handshake(asio::ssl::stream_base::client, error)) return tls;
  const long verify_result = SSL_get_verify_result(session);
  if (verify_result == X509_V_OK)
    throw std::runtime_error("the daemon does not speak TLS: " + error.message());
  throw std::runtime_error(fmt::format("the certificate of {} is not trusted: {}; see --tls-ca",
                                       options.host, X509_verify_cert_error_string(verify_result)));
}

}  // namespace lifed::cli
