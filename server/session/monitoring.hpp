#pragma once

#include <string>

#include "server/session/services.hpp"

// The daemon's statistics, as `info` and `/metrics` report them.

namespace lifed {

/// The reply to `info`.
std::string info_text(const Services& services, std::string_view line_end);

/// The body of `/metrics`, in Prometheus's text format.
std::string metrics_text(const Services& services);

}  // namespace lifed
