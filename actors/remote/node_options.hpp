#pragma once

#include <cstdint>
#include <string>

#include "life/base/limits.hpp"

namespace lifed {

/// Where the daemon takes workers, and how each side proves itself.
struct NodeOptions {
  std::string host;
  uint16_t port = 0;
  /// All three or none. With none, only loopback will do.
  std::string tls_certificate{};
  std::string tls_key{};
  std::string tls_authority{};
  size_t least_bytes = limits::kSpreadBytes;
  std::string version = LIFED_VERSION;
};

}  // namespace lifed
