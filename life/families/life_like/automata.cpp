#include "life/families/life_like/automata.hpp"

#include <bit>

#include "life/families/life_like/life_like.hpp"

namespace lifed::life_like {
namespace {

std::string digits_of(uint16_t counts) {
  std::string digits;
  for (int n = 0; n <= 8; ++n) {
    if (((counts >> n) & 1) != 0) digits += static_cast<char>('0' + n);
  }
  return digits;
}

}  // namespace

AutomatonPtr conway() {
  static const CountAutomaton automaton(kConwayCounts, 2);
  // The pointer owns nothing, so threads that copy it share no reference count.
  return {AutomatonPtr(), &automaton};
}

std::string TwoStateOrGenerations::spelling() const {
  const auto [map, birth, survival, suffix] = parts_of_spelling();
  if (states_ == 2) return (map.empty() ? 'B' + birth + "/S" + survival : map) + suffix;
  return (map.empty() ? survival + '/' + birth : map) + '/' + std::to_string(states_) + suffix;
}

int TwoStateOrGenerations::next_state(const Neighbourhood& cells) const {
  const int state = cells.state();
  if (state > 1) return (state + 1) % states_;
  Block block = 0;
  for (int i = 0; i < 9; ++i) block = block << 1 | (cells.state(i % 3 - 1, i / 3 - 1) == 1 ? 1 : 0);
  return lives(block) ? 1 : 2 * state % states_;
}

Transitions::Spelling CountAutomaton::parts_of_spelling() const {
  return {{}, digits_of(counts_.birth), digits_of(counts_.survival), {}};
}

bool CountAutomaton::lives(Block block) const {
  const unsigned counts = (block & kCentre) != 0 ? counts_.survival : counts_.birth;
  return (counts >> std::popcount(block & kMoore) & 1) != 0;
}

bool ShapeAutomaton::has_symmetry(const Symmetry& symmetry) const {
  if (symmetry.of_block(neighbours()) != neighbours()) return false;
  // Only a MAP can treat a neighbourhood and its image differently.
  if (transitions_.spelling.map.empty()) return true;
  const Table& table = transitions_.table;
  for (Block block = 0; block < table.size(); ++block) {
    if (table[block] != table[symmetry.of_block(block)]) return false;
  }
  return true;
}

}  // namespace lifed::life_like
