#include "supervisor/report.hpp"

#include <fmt/format.h>

namespace lifed::otp {

std::string_view to_string(Report::Event event) {
  switch (event) {
    case Report::Event::start: return "start";
    case Report::Event::stop: return "stop";
    case Report::Event::exit: return "exit";
    case Report::Event::crash: return "crash";
    case Report::Event::backoff: return "backoff";
    case Report::Event::restart: return "restart";
    case Report::Event::escalate: return "escalate";
  }
  return "unknown";
}

std::string to_string(const Report& report) {
  std::string text = fmt::format("event={} path={} restarts={}", to_string(report.event),
                                 report.path, report.restarts);
  if (!report.reason.empty()) text += fmt::format(" reason={:?}", report.reason);
  return text;
}

}  // namespace lifed::otp
