#include "actors/network.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <caf/io/middleman.hpp>
#include <caf/openssl/all.hpp>

#include "actors/trust.hpp"

// OpenSSL needs a thread's queue of errors to be empty before each read or write, and CAF never
// empties it. One node that was refused or killed would then break the connections of all the
// others. These two stand in front of OpenSSL's own.

// NOLINTBEGIN(readability-identifier-naming)

extern "C" int SSL_read(SSL* ssl, void* buf, int num) {
  static const auto real = reinterpret_cast<decltype(&SSL_read)>(dlsym(RTLD_NEXT, "SSL_read"));
  ERR_clear_error();
  return real(ssl, buf, num);
}

extern "C" int SSL_write(SSL* ssl, const void* buf, int num) {
  static const auto real = reinterpret_cast<decltype(&SSL_write)>(dlsym(RTLD_NEXT, "SSL_write"));
  ERR_clear_error();
  return real(ssl, buf, num);
}

// NOLINTEND(readability-identifier-naming)

namespace lifed {
namespace {

using namespace std::chrono_literals;

bool has_tls(const NodeOptions& options) { return !options.tls_authority.empty(); }

/// CAF reads them only for a connection, and then ends the process if it cannot.
void check_files(const NodeOptions& options) {
  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> tls(SSL_CTX_new(TLS_method()), SSL_CTX_free);
  load_identity(tls.get(), options.tls_certificate, options.tls_key);
  if (SSL_CTX_load_verify_file(tls.get(), options.tls_authority.c_str()) != 1)
    throw std::runtime_error(options.tls_authority + " is not an authority's certificate, in PEM");
}

}  // namespace

void configure_network(caf::actor_system_config& config, const NodeOptions& options) {
  config.load<caf::io::middleman>();
  config.set("middleman.workers", 0);
  // A frozen node is noticed only with both.
  config.set("middleman.heartbeat-interval", caf::timespan(500ms));
  config.set("middleman.connection-timeout",
             caf::timespan(std::chrono::seconds(limits::kSilentNodeSeconds)));
  if (has_tls(options)) {
    check_files(options);
    config.openssl_certificate = options.tls_certificate;
    config.openssl_key = options.tls_key;
    config.openssl_cafile = options.tls_authority;
    config.load<caf::openssl::manager>();
  } else if (!is_loopback(options.host)) {
    throw std::runtime_error(
        fmt::format("{} is beyond loopback, where nodes need --tls-cert, --tls-key and --tls-ca",
                    options.host));
  }
}

uint16_t publish(const caf::actor& actor, const NodeOptions& options) {
  caf::actor_system& system = actor.home_system();
  // CAF keeps the port of an actor that has crashed.
  if (options.port != 0) system.middleman().close(options.port);
  const char* host = options.host.c_str();
  const auto port = has_tls(options) ? caf::openssl::publish(actor, options.port, host, true)
                                     : system.middleman().publish(actor, options.port, host, true);
  if (port) return *port;
  throw std::runtime_error(
      fmt::format("cannot take workers on {}:{}: the port is in use, or the "
                  "address is not this machine's",
                  options.host, options.port));
}

caf::actor connect(caf::actor_system& system, const NodeOptions& options) {
  auto daemon = has_tls(options) ? caf::openssl::remote_actor(system, options.host, options.port)
                                 : system.middleman().remote_actor(options.host, options.port);
  if (daemon) return std::move(*daemon);
  throw std::runtime_error(
      daemon.error() == caf::sec::cannot_connect_to_node
          ? "nothing answers there"
          : "it closed the connection; both need certificates from one authority, or both none");
}

}  // namespace lifed
