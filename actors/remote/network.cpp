#include "actors/remote/network.hpp"

#include <fmt/format.h>
#include <openssl/ssl.h>

#include <caf/io/basp_broker.hpp>
#include <caf/io/middleman.hpp>
#include <caf/io/network/default_multiplexer.hpp>
#include <caf/openssl/manager.hpp>

#include "actors/remote/tls.hpp"
#include "actors/remote/tls_multiplexer.hpp"

namespace lifed {
namespace {

using namespace std::chrono_literals;

bool has_tls(const NodeOptions& options) { return !options.tls_authority.empty(); }

/// CAF's networking module, with a choice of event loop.
class Middleman final : public caf::io::middleman {
 public:
  Middleman(caf::actor_system& system, bool tls)
      : middleman(system),
        multiplexer_(tls ? make_tls_multiplexer(system)
                         : std::make_unique<caf::io::network::default_multiplexer>(&system)) {}

  caf::io::network::multiplexer& backend() override { return *multiplexer_; }

  /// CAF leaves the mailbox of a stopped broker open. The broker sends heartbeats to itself, and
  /// one that is left in the mailbox would keep it alive for ever. So this closes the mailbox, as
  /// CAF does for other actors.
  void stop() override {
    const caf::actor broker = named_broker<caf::io::basp_broker>(caf::atom("BASP"));
    middleman::stop();
    caf::actor_cast<caf::scheduled_actor*>(broker)->caf::scheduled_actor::cleanup({}, nullptr);
  }

 private:
  std::unique_ptr<caf::io::network::multiplexer> multiplexer_;
};

/// Checks the TLS files early. CAF reads them only when it makes a connection, and ends the process
/// if it cannot.
void check_files(const NodeOptions& options) {
  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> tls(SSL_CTX_new(TLS_method()), SSL_CTX_free);
  load_identity(tls.get(), options.tls_certificate, options.tls_key);
  if (SSL_CTX_load_verify_file(tls.get(), options.tls_authority.c_str()) != 1)
    throw std::runtime_error(options.tls_authority + " is not an authority's certificate, in PEM");
}

}  // namespace

void configure_network(caf::actor_system_config& config, const NodeOptions& options) {
  config.module_factories.emplace_back(
      [tls = has_tls(options)](caf::actor_system& system) { return new Middleman(system, tls); });
  config.set("middleman.workers", 0);
  // A frozen node is noticed only if both the heartbeat and the timeout are set.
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
  const auto port = system.middleman().publish(actor, options.port, options.host.c_str(), true);
  if (port) return *port;
  throw std::runtime_error(
      fmt::format("cannot take workers on {}:{}: the port is in use, or the "
                  "address is not this machine's",
                  options.host, options.port));
}

caf::actor connect(caf::actor_system& system, const NodeOptions& options) {
  auto daemon = system.middleman().remote_actor(options.host, options.port);
  if (daemon) return std::move(*daemon);
  throw std::runtime_error(
      daemon.error() == caf::sec::cannot_connect_to_node
          ? "nothing answers there"
          : "it closed the connection; both need certificates from one authority, or both none");
}

}  // namespace lifed
