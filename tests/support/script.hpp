#pragma once

#include <fmt/format.h>

#include "tests/support/daemon.hpp"
#include "tests/support/reference.hpp"

// Helpers for tests that send a daemon random commands, and compare the state of universes.

namespace lifed::test {

/// Returns a random edit or tick. Together they cover every kind that the store keeps.
inline std::string random_command(Dice& dice) {
  const int64_t x = dice.between(-40, 40);
  const int64_t y = dice.between(-40, 40);
  switch (dice.between(0, 11)) {
    case 0: return fmt::format("soup {} {} 30 30 density=0.4 seed={}", x, y, x + 40);
    case 1: return fmt::format("paste acorn {} {} transform=rot90", x, y);
    case 2: return fmt::format("wipe {} {} 20 20", x, y);
    case 3: return fmt::format("toggle {0} {1} {1} {0}", x, y);
    case 4: return fmt::format("sow {0} {1} {1} {0} 0 {0} 1 {0} 2 {0}", x, y);
    case 5: return dice.pick({"load r-pentomino", "load gosper-gun", "wipe"});
    case 6: return dice.pick({"rule B36/S23", "rule B3/S23", "rule B3/S23-q"});
    case 7: return dice.pick({"engine hashlife", "engine auto", "engine tiles"});
    default: return fmt::format("tick {}", x + 41);
  }
}

/// Describes the client's universe by its revision, generation, rule and hash. The engine and
/// device are left out.
inline std::string state_of(Socket& client) {
  std::string status = client.ask("status");
  if (!status.starts_with("OK")) return status;
  return fmt::format("revision={} generation={} rule={} {}", field(status, "revision"),
                     field(status, "generation"), field(status, "rule"), client.ask("hash"));
}

}  // namespace lifed::test
