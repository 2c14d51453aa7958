#include "commands/universe_choice.hpp"

#include <fmt/format.h>

#include "life/base/refusal.hpp"

namespace lifed {

const std::string& UniverseChoice::name_for_command(bool writes) const {
  if (name_ && (doubt_.empty() || !writes)) return *name_;
  throw Refusal(
      Code::unknown,
      fmt::format("this connection {}, because {}; send use NAME, or add universe=NAME "
                  "to the command",
                  name_ ? "may only read " + excerpt(*name_) : "is in no universe", doubt_));
}

void UniverseChoice::fix(std::string name) {
  fixed_ = name;
  choose(std::move(name));
}

void UniverseChoice::check_allowed(const std::string& name) const {
  if (!fixed_ || name == *fixed_) return;
  throw Refusal(Code::busy, fmt::format("this client's name keeps it in {}; to reach another "
                                        "universe, add universe=NAME to the command",
                                        excerpt(*fixed_)));
}

void UniverseChoice::choose(std::string name) {
  if (fixed_ && name != *fixed_) {
    // The client's other connections are still in the fixed universe, so neither one is safe.
    return put_in_doubt(fmt::format("its client's name says {} but it has made {}",
                                    excerpt(*fixed_), excerpt(name)));
  }
  name_ = std::move(name);
  doubt_.clear();
}

void UniverseChoice::put_in_doubt(std::string why, std::optional<std::string> readable) {
  doubt_ = std::move(why);
  name_ = std::move(readable);
}

}  // namespace lifed
