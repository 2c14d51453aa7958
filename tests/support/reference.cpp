#include "tests/support/reference.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include "formats/pattern.hpp"
#include "life/board/editor.hpp"
#include "life/families/life_like/automata.hpp"

namespace lifed {

void PrintTo(Point point, std::ostream* out) { *out << point.x << ',' << point.y; }

namespace test {
namespace {

/// Returns false if the address falls off a dead edge.
bool wrap(int64_t& address, const Axis& axis) {
  const int64_t first = -(axis.size() / 2);
  if (!axis.bounded() || (address >= first && address < first + axis.size())) return true;
  address += address < first ? axis.size() : -axis.size();
  return axis.wraps();
}

}  // namespace

Cells reference_step(const Cells& cells, const Rule& rule, int generations) {
  constexpr int kAlive = 16;
  const auto [birth, survival] = *rule.automaton().counts();
  std::vector<Point> living(cells.begin(), cells.end());
  boost::unordered_flat_map<Point, int, PointHash> counts;
  for (; generations > 0; --generations) {
    counts.clear();
    for (const Point cell : living) {
      for (int i = 0; i < 9; ++i) {
        Point near{cell.x + i % 3 - 1, cell.y + i / 3 - 1};
        if (wrap(near.x, rule.grid.x) && wrap(near.y, rule.grid.y))
          counts[near] += i == 4 ? kAlive : 1;
      }
    }
    living.clear();
    for (const auto& [cell, count] : counts) {
      const int lives_with = count >= kAlive ? survival : birth;
      if ((lives_with >> (count % kAlive) & 1) != 0) living.push_back(cell);
    }
  }
  return {living.begin(), living.end()};
}

Board make_board(const Rule& rule, const Cells& cells) {
  Editor editor(Board(rule), {});
  for (const Point cell : cells) editor.set(cell.x, cell.y, true);
  return std::move(editor).finish().board;
}

Board board_of(std::string_view pattern) { return read_pattern(pattern).world.flat(); }

Cells cells_of(const Board& board) {
  const auto cells = live_cells(board, board.grid().box(), kNoLimit);
  return {cells.begin(), cells.end()};
}

Board advance(Board board, const Count& generations, const EnginePtr& engine) {
  return lifed::advance(*engine, std::move(board), generations).flat();
}

Cells Dice::soup(const Grid& grid, const Box& area, int percent) {
  Cells cells;
  for (Wide y = area.y.first; y <= area.y.last; ++y) {
    for (Wide x = area.x.first; x <= area.x.last; ++x) {
      const auto cell = grid.find(x, y);
      if (cell && between(1, 100) <= percent) cells.insert(*cell);
    }
  }
  return cells;
}

Rule Dice::rule(const Grid& grid) {
  Rule rule;
  rule.grid = grid;
  if (one_in(2)) return rule;
  const auto birth = static_cast<uint16_t>(between(0, 511) & (one_in(4) ? ~1 : ~7));
  const auto survival = static_cast<uint16_t>(between(0, 511));
  return Rule(std::make_shared<life_like::CountAutomaton>(NeighbourCounts{birth, survival}, 2),
              grid);
}

}  // namespace test
}  // namespace lifed
