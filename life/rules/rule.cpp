#include "life/rules/rule.hpp"

#include <fmt/format.h>

#include "life/base/refusal.hpp"
#include "life/rules/grid_spelling.hpp"

namespace lifed {

int Rule::next(int state, Block around) const {
  return next_state([&](int dx, int dy) {
    return dx == 0 && dy == 0 ? state : static_cast<int>((around & bit_at(dx, dy)) != 0);
  });
}

void Rule::require_range_one(std::string_view what) const {
  if (range() == 1) return;
  throw Refusal(Code::rule, fmt::format("{} needs a rule of range 1, but {} has range {}", what,
                                        automaton_->spelling(), range()));
}

bool operator==(const Rule& a, const Rule& b) {
  return a.grid == b.grid &&
         (a.automaton_ == b.automaton_ || a.automaton_->spelling() == b.automaton_->spelling());
}

std::string to_string(const Rule& rule) {
  return rule.automaton().spelling() + spell_grid(rule.grid);
}

}  // namespace lifed
