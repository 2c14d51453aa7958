#pragma once

#include <string>

#include "server/session/services.hpp"

namespace lifed {

/// The reply to `info`.
std::string info_text(const Services& services, std::string_view line_end);

/// In Prometheus's text format.
std::string metrics_text(const Services& services);

}  // namespace lifed
