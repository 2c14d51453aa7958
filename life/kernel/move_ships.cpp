#include "life/kernel/move_ships.hpp"

namespace lifed {
namespace {

/// A ship's cells of two generations earlier lie within this distance of its present cells.
constexpr int kTrailWidth = 4;

/// Bounds within a window, up to but not including `end`.
struct Extent {
  int begin;
  int end;

  bool overlaps(Extent other) const { return begin < other.end && other.begin < end; }
  bool holds(Extent other) const { return begin <= other.begin && other.end <= end; }
};

bool reaches_window(const Window::Source& source) {
  const Bitmap& cells = *source.cells;
  if (cells.empty()) return false;
  const Extent rows{cells.live_rows().first() + source.dy,
                    cells.live_rows().last() + 1 + source.dy};
  return rows.overlaps({0, kWindowSide}) &&
         (cells.live_columns() & Row::columns(-source.dx, kWindowSide - source.dx)).any();
}

}  // namespace

std::optional<Region> move_ships(const Window& window) {
  if (window.generations % kShipPeriod != 0 || window.has_dead_edge()) return std::nullopt;
  const Window::Source* ships = nullptr;
  for (const Window::Source& source : window.sources) {
    if (!reaches_window(source)) continue;
    if (ships != nullptr || !source.velocity) return std::nullopt;
    ships = &source;
  }
  Region region;
  region.phase = window.phase;
  if (ships == nullptr) return region;

  const Bitmap& cells = *ships->cells;
  const int periods = window.generations / kShipPeriod;
  const int dx = ships->dx + periods * ships->velocity->dx;
  const int dy = ships->dy + periods * ships->velocity->dy;
  const Extent across{cells.live_columns().first() + dx - kTrailWidth,
                      cells.live_columns().last() + 1 + dx + kTrailWidth};
  const Extent down{cells.live_rows().first() + dy - kTrailWidth,
                    cells.live_rows().last() + 1 + dy + kTrailWidth};
  const Extent own_columns{kRim, kRim + window.width};
  const Extent own_rows{kRim, kRim + window.height};
  if (!across.overlaps(own_columns) || !down.overlaps(own_rows)) return region;
  if (!own_columns.holds(across) || !own_rows.holds(down)) return std::nullopt;

  const auto count = static_cast<int>(cells.rows().size());
  auto rows = std::make_unique_for_overwrite<Row[]>(count);
  std::ranges::transform(cells.rows(), rows.get(),
                         [dx](const Row& row) { return row.shifted(dx); });
  RowSet live;
  live.insert(cells.live_rows(), 0, kWindowSide, dy);
  region.cells = Bitmap(live, count, std::move(rows));
  region.changes.rows.insert(RowSet::all(), down.begin, down.end, 0);
  region.changes.near_left = across.begin < 2 * kRim;
  region.changes.near_right = across.end > window.width;
  region.velocity = ships->velocity;
  return region;
}

}  // namespace lifed
