#pragma once

#include <cstdint>
#include <string>

#include "life/base/limits.hpp"

namespace lifed {

/// The address at which the daemon takes workers, and the TLS files with which each side proves its
/// identity.
struct NodeOptions {
  std::string host;
  uint16_t port = 0;
  /// Give all three files or none. Without them, only a loopback address is allowed.
  std::string tls_certificate{};
  std::string tls_key{};
  std::string tls_authority{};
  size_t least_bytes = limits::kSpreadBytes;  ///< The size from which a board goes to workers.
  std::string version = LIFED_VERSION;
};

}  // namespace lifed
