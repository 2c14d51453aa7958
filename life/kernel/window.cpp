#include "life/kernel/window.hpp"

namespace lifed {
namespace {

struct Overlap {
  int64_t region;
  int offset;
};
using Overlaps = boost::container::static_vector<Overlap, 5>;

/// The regions along one axis that reach within `rim` cells of `region`.
Overlaps overlaps_around(const Axis& axis, int64_t region, int rim) {
  Overlaps overlaps{{region, 0}};
  for (int steps = -1, offset = 0; offset > -rim; --steps) {
    const auto before = axis.region_after(region, steps);
    if (!before) break;
    offset -= axis.region_size(*before);
    overlaps.push_back({*before, offset});
  }
  const int size = axis.region_size(region);
  for (int steps = 1, offset = size; offset < size + rim; ++steps) {
    const auto after = axis.region_after(region, steps);
    if (!after) break;
    overlaps.push_back({*after, offset});
    offset += axis.region_size(*after);
  }
  return overlaps;
}

}  // namespace

Window::Window(const Board& board, Point position, int generations)
    : rule(board.rule()),
      generations(generations),
      phase(board.phase() ^ (generations % 2)),
      width(rule.grid.x.region_size(position.x)),
      height(rule.grid.y.region_size(position.y)) {
  const Grid& grid = rule.grid;
  if (!grid.x.region_after(position.x, -1)) left = kRim;
  if (!grid.x.region_after(position.x, +1)) right = kRim + width;
  if (!grid.y.region_after(position.y, -1)) top = kRim;
  if (!grid.y.region_after(position.y, +1)) bottom = kRim + height;

  const int rim = (generations + generations % 2) * rule.range();
  const Overlaps columns = overlaps_around(grid.x, position.x, rim);
  for (const auto& [y, dy] : overlaps_around(grid.y, position.y, rim)) {
    for (const auto& [x, dx] : columns) {
      const Region* region = board.region({x, y});
      if (region == nullptr) continue;
      const Changes& changes = region->changes;
      const bool near = dx == 0 || (dx < 0 ? changes.near_right : changes.near_left);
      sources.push_back(
          {&region->at(board.phase()), near ? &changes : nullptr, dx, dy, region->velocity});
    }
  }
  // The next visit needs the rim of the region after its own, and so touches all of its rows.
  constexpr size_t kWorthFetching = kRegionSide / 2;
  if (sources.empty() || sources.front().cells->rows().size() < kWorthFetching) return;
  const auto x = grid.x.region_after(position.x, 2);
  if (!x) return;
  upcoming = board.cells({*x, position.y}).rows();
  const auto below = board.cells({*x, position.y + 1}).rows();
  upcoming_rim = below.first(std::min<size_t>(below.size(), kRim));
}

int Window::longest_visit(const Rule& rule) {
  int64_t rim = kRim;
  for (const Axis& axis : {rule.grid.x, rule.grid.y}) {
    if (axis.wraps()) rim = std::min(rim, axis.size());
  }
  return std::max(2, static_cast<int>(rim) / rule.range() / 2 * 2);
}

}  // namespace lifed
