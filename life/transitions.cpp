#include "life/transitions.hpp"

#include <bit>

namespace lifed {
namespace {

using Clause = Transitions::Clause;

Clause clause_for(const Transitions& rule, int count, bool alive) {
  const int all = std::popcount(rule.neighbours);
  const bool by_dead_cells = 2 * count > all;
  std::array<decltype(Clause::shapes), 2> by_outcome;
  for (Block around = 0; around < rule.table.size(); ++around) {
    if ((around & ~rule.neighbours) != 0 || std::popcount(around) != count) continue;
    auto& shape = by_outcome[rule.table[around | (alive ? kCentre : 0)] ? 1 : 0].emplace_back();
    auto* next = shape.begin();
    for (Block told = by_dead_cells ? around ^ rule.neighbours : around; told != 0;
         told &= told - 1) {
      *next++ = static_cast<uint8_t>(std::countr_zero(told));
    }
  }
  const bool except = by_outcome[0].size() < by_outcome[1].size();
  return {static_cast<unsigned>(count),
          !alive,
          alive,
          except,
          by_dead_cells,
          by_dead_cells ? all - count : count,
          by_outcome[except ? 0 : 1]};
}

}  // namespace

Transitions::Transitions(const Table& table, Block neighbours, Spelling spelling)
    : table(table), neighbours(neighbours), spelling(std::move(spelling)) {
  const auto add = [this](const Clause& clause) {
    if (clause.except || !clause.shapes.empty() || clause.other_state_lives)
      clauses.push_back(clause);
  };
  for (int count = 0; count <= std::popcount(neighbours); ++count) {
    Clause born = clause_for(*this, count, false);
    Clause survives = clause_for(*this, count, true);
    const auto always = [](const Clause& clause) { return clause.except && clause.shapes.empty(); };
    born.if_alive = born.except == survives.except && born.shapes == survives.shapes;
    born.other_state_lives = !born.if_alive && always(survives);
    survives.other_state_lives = !born.if_alive && always(born);
    if (!survives.other_state_lives) add(born);
    if (!born.if_alive && !born.other_state_lives) add(survives);
  }
}

}  // namespace lifed
