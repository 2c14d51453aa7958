// Every live cell is a patch, as in the Elixir design that lifed mirrors. A cell's rim is its eight
// neighbours. That decides its own fate but no birth, so it votes for its dead neighbours, and the
// reduce counts the votes.

#include <fmt/format.h>

#include <boost/container/static_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "life/editor.hpp"
#include "life/engine.hpp"
#include "life/limits.hpp"
#include "life/refusal.hpp"

namespace lifed {
namespace {

constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();
/// Half of what a cell actor takes while it ticks, since a world is counted once and held twice.
constexpr size_t kActorBytes = 1400;

class CellsRound final : public Round {
 public:
  CellsRound(Board board, const Count& wanted)
      : board_(std::move(board)),
        cells_(live_cells(board_, board_.grid().box(), kUnlimited)),
        alive_(cells_.begin(), cells_.end()),
        generations_(cells_.empty() ? wanted : 1) {}

  std::span<const Point> patches() const override { return cells_; }

  std::unique_ptr<Step> start(size_t index) const override {
    return std::make_unique<Cell>(*this, cells_[index]);
  }

  World reduce(std::span<const std::shared_ptr<Step>> steps) const override {
    std::vector<Point> living;
    boost::unordered_flat_map<Point, int, PointHash> votes(4 * steps.size());
    for (const auto& step : steps) {
      const auto& cell = static_cast<const Cell&>(*step);
      if (!cell.reap) living.push_back(cell.position);
      for (const Point neighbour : cell.sow) ++votes[neighbour];
      refuse_births_past_the_end(cell.position);
    }
    for (const auto& [cell, count] : votes) {
      if (board_.rule().next(false, count)) living.push_back(cell);
    }
    // Sown afresh, every cell counts as changing: this engine proves no periods for another to use.
    std::ranges::sort(living);
    Editor editor(Board(board_.rule(), board_.generation() + generations_), {});
    for (const Point cell : living) editor.set(cell.x, cell.y, true);
    return std::move(editor).finish().board;
  }

 private:
  struct Cell final : Step {
    Cell(const CellsRound& round, Point position) : round(round), position(position) {}

    bool resume() override {
      int neighbours = 0;
      round.board_.grid().for_each_neighbour(position, [&](Point neighbour) {
        if (round.alive_.contains(neighbour)) {
          ++neighbours;
        } else {
          sow.push_back(neighbour);
        }
      });
      reap = !round.board_.rule().next(true, neighbours);
      return true;
    }

    const CellsRound& round;
    Point position;
    bool reap = false;
    boost::container::static_vector<Point, 8> sow;
  };

  /// A vote for a cell past 64-bit addresses has nowhere to go, so those are counted here.
  void refuse_births_past_the_end(Point cell) const {
    const auto at_end = [](int64_t a) { return a == kMinAddress || a == kMaxAddress; };
    if (!at_end(cell.x) && !at_end(cell.y)) return;
    const Grid& grid = board_.grid();
    const auto dead_edge = [](const Axis& axis, Wide a) {
      return axis.bounded() && !axis.resolve(a);
    };
    const auto alive = [&](Wide x, Wide y) {
      const auto found = grid.find(x, y);
      return found && alive_.contains(*found);
    };
    for (int i = 0; i < 9; ++i) {
      const Wide x = Wide{cell.x} + i % 3 - 1;
      const Wide y = Wide{cell.y} + i / 3 - 1;
      if (grid.find(x, y) || dead_edge(grid.x, x) || dead_edge(grid.y, y)) continue;
      int count = 0;
      for (int j = 0; j < 9; ++j) count += alive(x + j % 3 - 1, y + j / 3 - 1) ? 1 : 0;
      if (board_.rule().next(false, count)) refuse_past_the_end();
    }
  }

  Board board_;
  std::vector<Point> cells_;
  boost::unordered_flat_set<Point, PointHash> alive_;
  Count generations_;
};

class CellsEngine final : public Engine {
 public:
  std::string_view name() const override { return "cells"; }

  void admit(const World& world) const override {
    if (world.population() <= limits::kCellActors) return;
    throw Refusal(Code::limit, fmt::format("engine=cells takes at most {} live cells, not {}",
                                           limits::kCellActors, world.population().str()));
  }

  size_t bytes(const World& world) const override {
    return world.bytes() + world.population().convert_to<size_t>() * kActorBytes;
  }

  std::unique_ptr<Round> plan(const World& world, const Count& wanted) const override {
    return std::make_unique<CellsRound>(world.flat(), wanted);
  }

  Turnover turnover(const World& before, const World& after) const override {
    return Comparison(before.flat(), after.flat()).take(kUnlimited);
  }
};

}  // namespace

EnginePtr make_cells_engine() { return std::make_shared<CellsEngine>(); }

}  // namespace lifed
