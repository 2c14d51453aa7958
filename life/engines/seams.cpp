#include "life/engines/seams.hpp"

#include <set>

#include "life/board/editor.hpp"
#include "life/engines/followed_round.hpp"

namespace lifed {
namespace {

Board step_across_seams(const Board& before, const Board& on_a_plane) {
  const Grid& grid = before.grid();
  const auto [across, down] = grid.box();
  const auto on_edge = [&grid](Point cell) {
    const Box all = grid.box();
    return cell.x == all.x.first || cell.x == all.x.last || cell.y == all.y.first ||
           cell.y == all.y.last;
  };
  std::set<Point> affected;
  for (const Box& edge :
       {Box{across, {down.first, down.first}}, Box{across, {down.last, down.last}},
        Box{{across.first, across.first}, down}, Box{{across.last, across.last}, down}}) {
    for (const Point cell : live_cells(before, edge, std::numeric_limits<uint64_t>::max())) {
      grid.for_each_neighbour(cell, [&](Point near, Block /*bit*/) {
        if (on_edge(near)) affected.insert(near);
      });
    }
  }
  Editor editor(on_a_plane, {});
  for (const Point cell : affected) {
    const auto state_at = [&](int dx, int dy) {
      const auto near = grid.find_near(Wide{cell.x} + dx, Wide{cell.y} + dy);
      return near ? before.state(*near) : 0;
    };
    editor.set(cell.x, cell.y, before.rule().next_state(state_at));
  }
  return std::move(editor).finish().board;
}

}  // namespace

std::unique_ptr<Round> with_seams(Board before, std::unique_ptr<Round> on_a_plane) {
  return followed_by(std::move(on_a_plane), [before = std::move(before)](const World& next) {
    return step_across_seams(before, next.flat());
  });
}

}  // namespace lifed
