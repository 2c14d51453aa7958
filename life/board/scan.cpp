#include "life/board/scan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "life/base/refusal.hpp"

namespace lifed {
namespace {

Strip strip_of(const Box& region, int y, const Row& row) {
  return {region.x.first - kRim, static_cast<int64_t>(region.y.first + y - kRim), row.to_plain()};
}

/// Converts an address to a row or column in the window of a region that starts at `first`, clamped
/// to that window.
int in_window(Wide address, Wide first) {
  return static_cast<int>(std::clamp<Wide>(address - first + kRim, 0, kWindowSide));
}

/// Scans regions that are all in one row of regions, so that their strips come in reading order.
void scan_region_row(const Board& board, std::span<const Point> band, const Box& area,
                     const std::function<void(const Strip&)>& visit) {
  struct Cursor {
    Box region;
    Row wanted;
    const Bitmap* cells;
    const Row* next;
  };
  const Wide top = board.grid().y.region_span(band.front().y).first;
  const int begin = in_window(area.y.first, top);
  std::vector<Cursor> cursors;
  RowSet rows;
  for (const Point position : band) {
    const Bitmap& cells = board.cells(position);
    const Box region = board.grid().region_box(position);
    const Row wanted = Row::columns(in_window(area.x.first, region.x.first),
                                    in_window(area.x.last + 1, region.x.first));
    cursors.push_back(
        {region, wanted, &cells, cells.rows().data() + cells.live_rows().rank(begin)});
    rows = rows | cells.live_rows();
  }
  rows.for_each(begin, in_window(area.y.last + 1, top), [&](int y) {
    for (Cursor& cursor : cursors) {
      if (!cursor.cells->live_rows().contains(y)) continue;
      const Row& stored = *cursor.next++;
      const Row row = stored & cursor.wanted;
      if (!row.any()) continue;
      Strip strip = strip_of(cursor.region, y, row);
      for (int plane = 1; plane < cursor.cells->planes(); ++plane) {
        strip.ages.push_back((cursor.cells->in_plane(stored, plane) & row).to_plain());
      }
      visit(strip);
    }
  });
}

}  // namespace

void scan(const Board& board, const Box& area, const std::function<void(const Strip&)>& visit) {
  const std::vector<Point> regions = board.regions_in(area);
  for (auto first = regions.begin(); first != regions.end();) {
    const auto end = std::find_if(first, regions.end(), [&](Point p) { return p.y != first->y; });
    scan_region_row(board, {first, end}, area, visit);
    first = end;
  }
}

std::vector<Point> live_cells(const Board& board, const Box& area, uint64_t most,
                              const std::function<void(size_t)>& on_count) {
  std::vector<Point> cells;
  for (const Grid::Piece& piece : board.grid().cover(area)) {
    scan(board, piece.box, [&](const Strip& strip) {
      strip.for_each_cell([&](Point cell) { cells.push_back(cell); });
      if (on_count) on_count(cells.size());
      if (cells.size() <= most) return;
      throw Refusal(Code::limit,
                    fmt::format("more than {} cells; ask for a smaller area, or export", most));
    });
  }
  if (!std::ranges::is_sorted(cells)) std::ranges::sort(cells);
  return cells;
}

Comparison::Comparison(Board before, Board after)
    : before_(std::move(before)), after_(std::move(after)) {
  after_.for_each_region([&](Point position, const Bitmap& cells) {
    if (&cells != &before_.cells(position)) regions_.push_back(position);
  });
  before_.for_each_region([&](Point position, const Bitmap&) {
    if (after_.region(position) == nullptr) regions_.push_back(position);
  });
}

ReapAndSowLists Comparison::take(size_t enough) {
  ReapAndSowLists lists;
  while (!done() && lists.size() < enough) {
    const Point position = regions_[next_++];
    const Box region = after_.grid().region_box(position);
    const Bitmap& before = before_.cells(position);
    const Bitmap& after = after_.cells(position);
    const auto list = [&](std::vector<Point>& cells, int y, const Row& row) {
      if (!row.any()) return;
      strip_of(region, y, row).for_each_cell([&](Point cell) { cells.push_back(cell); });
    };
    for_each_difference(before, after, [&](int y, const Row& differing, const Row& is) {
      list(lists.reap, y, differing & ~is);
      list(lists.sow, y, differing & is);
    });
  }
  return lists;
}

}  // namespace lifed
