#include "life/base/refusal.hpp"

#include <fmt/format.h>

namespace lifed {

std::string_view to_string(Code code) {
  switch (code) {
    case Code::syntax: return "syntax";
    case Code::unknown: return "unknown";
    case Code::range: return "range";
    case Code::limit: return "limit";
    case Code::pattern: return "pattern";
    case Code::rule: return "rule";
    case Code::busy: return "busy";
    case Code::paused: return "paused";
    case Code::restarted: return "restarted";
    case Code::storage: return "storage";
    case Code::auth: return "auth";
  }
  return "unknown";
}

std::string to_string(const Refusal& refusal) {
  return fmt::format("ERR {}: {}", to_string(refusal.code()), refusal.what());
}

std::string excerpt(std::string_view text) {
  constexpr size_t kShown = 60;
  return fmt::format("{:?}{}", text.substr(0, kShown), text.size() > kShown ? "..." : "");
}

}  // namespace lifed
