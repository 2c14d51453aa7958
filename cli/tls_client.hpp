#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <span>

#include "cli/subcommands.hpp"

namespace lifed::cli {

/// Blocking TLS over a connected socket.
class TlsClient {
 public:
  virtual ~TlsClient() = default;
  virtual size_t read_some(std::span<char> into, boost::system::error_code& error) = 0;
  virtual void write(std::string_view bytes, boost::system::error_code& error) = 0;
};

/// Shakes hands, and throws if the daemon does not speak TLS or is not trusted.
std::unique_ptr<TlsClient> start_tls(boost::asio::ip::tcp::socket& socket,
                                     const RemoteOptions& options);

}  // namespace lifed::cli
