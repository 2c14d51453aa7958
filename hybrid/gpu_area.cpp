#include "hybrid/gpu_area.hpp"

#include <set>

#include "life/base/bits.hpp"
#include "life/board/scan.hpp"

namespace lifed {
namespace {

/// Four fields may exist at once: the last commit's, the next one, a scratch one, and one that a
/// reader still holds.
constexpr int kFieldsAtOnce = 4;

/// An area's extent along one axis, without and with its margins.
struct Reach {
  Span own;
  Span field;
  bool wraps;
};

Reach reach_of(const Axis& axis, const Span& regions) {
  const Span own = axis.addresses_under(regions);
  if (own == axis.span()) return {own, own, axis.wraps()};
  const Span wider{own.first - kRim, own.last + kRim};
  return {own, axis.wraps() ? wider : wider & axis.span(), false};
}

template <class Visit>
void for_each_point(const Box& box, Visit visit) {
  for (Wide y = box.y.first; y <= box.y.last; ++y) {
    for (Wide x = box.x.first; x <= box.x.last; ++x) {
      visit(Point{static_cast<int64_t>(x), static_cast<int64_t>(y)});
    }
  }
}

}  // namespace

GpuArea::GpuArea(const Grid& grid, const Box& regions) : grid_(grid), regions_(regions) {
  const Reach across = reach_of(grid.x, regions.x);
  const Reach down = reach_of(grid.y, regions.y);
  own_ = {across.own, down.own};
  field_ = {across.field, down.field};
  shape_ = {static_cast<int>(field_.x.size()), static_cast<int>(field_.y.size()), across.wraps,
            down.wraps};

  const auto [left, top, right, bottom] = rect_of(own_);
  const auto add = [this](const gpu::Rect& margin, const gpu::Rect& rim) {
    if (margin.left == margin.right || margin.height() == 0) return;
    margins_.push_back(margin);
    rims_.push_back(rim);
  };
  add({0, 0, shape_.width, top}, {left, top, right, top + kRim});
  add({0, bottom, shape_.width, shape_.height}, {left, bottom - kRim, right, bottom});
  add({0, top, left, bottom}, {left, top, left + kRim, bottom});
  add({right, top, shape_.width, bottom}, {right - kRim, top, right, bottom});
}

double GpuArea::rim_cells() const {
  double cells = 0;
  // The host handles a region's whole row, however few of its cells are wanted.
  for (const gpu::Rect& rim : rims_)
    cells += 2.0 * std::max(rim.right - rim.left, kRegionSide) * rim.height();
  return cells;
}

double GpuArea::bytes() const {
  return static_cast<double>(shape_.size()) * sizeof(gpu::Block) * kFieldsAtOnce;
}

gpu::Field GpuArea::upload(gpu::Device& device, const Board& board) const {
  gpu::Field field = device.make_field(shape_);
  for (int top = 0; top < shape_.height; top += kRegionSide) {
    device.write(field,
                 draw(board, {0, top, shape_.width, std::min(top + kRegionSide, shape_.height)}));
  }
  return field;
}

void GpuArea::write_margins(gpu::Device& device, const gpu::Field& field,
                            const Board& board) const {
  for (const gpu::Rect& margin : margins_) device.write(field, draw(board, margin));
}

GpuArea::Survey GpuArea::survey(gpu::Device& device, const gpu::Field& field) const {
  const gpu::Tally tally = device.survey(field, rect_of(own_));
  return {tally.population, tally.population == 0 ? Box() : cells_of(tally.box)};
}

GpuArea::Regions GpuArea::read_rims(gpu::Device& device, const gpu::Field& field) const {
  std::vector<gpu::Sheet> sheets;
  std::set<Point> positions;
  for (const gpu::Rect& rim : rims_) {
    sheets.push_back(device.read(field, rim));
    for_each_point(grid_.regions_over(cells_of(rim)),
                   [&](Point position) { positions.insert(position); });
  }
  Regions regions;
  for (const Point position : positions)
    regions.emplace_back(position, region_from(sheets, position));
  return regions;
}

void GpuArea::download(gpu::Device& device, const gpu::Field& field, const Box& area,
                       Board& board) const {
  for (const auto& piece : grid_.cover(area)) {
    if ((piece.box & own_).empty()) continue;
    const Box wanted = grid_.regions_over(piece.box & own_);
    for_each_point({{0, 0}, wanted.y}, [&](Point band) {
      const Box cells = grid_.cells_under({wanted.x, {band.y, band.y}});
      const gpu::Sheet sheet = device.read(field, rect_of(cells));
      for_each_point({wanted.x, {band.y, band.y}}, [&](Point position) {
        board.put(position, region_from({&sheet, 1}, position));
      });
    });
  }
}

gpu::Rect GpuArea::rect_of(const Box& cells) const {
  const auto x = [this](Wide address) { return static_cast<int>(address - field_.x.first); };
  const auto y = [this](Wide address) { return static_cast<int>(address - field_.y.first); };
  return {x(cells.x.first), y(cells.y.first), x(cells.x.last + 1), y(cells.y.last + 1)};
}

Box GpuArea::cells_of(const gpu::Rect& rect) const {
  return Box::at(field_.x.first + rect.left, field_.y.first + rect.top, rect.right - rect.left,
                 rect.height());
}

gpu::Sheet GpuArea::draw(const Board& board, const gpu::Rect& rect) const {
  gpu::Sheet sheet(rect);
  for (const auto& piece : grid_.cover(cells_of(rect))) {
    scan(board, piece.box, [&](const Strip& strip) {
      uint64_t* row = sheet.row(static_cast<int>(strip.y + piece.dy - field_.y.first));
      const auto start = static_cast<int64_t>(strip.x + piece.dx - field_.x.first - sheet.origin());
      const int64_t end = std::min<int64_t>((start + kWindowSide + 63) >> 6, sheet.pitch());
      for (int64_t i = std::max<int64_t>(start >> 6, 0); i < end; ++i) {
        row[i] |= word_at(strip.bits, 64 * i - start);
      }
    });
  }
  return sheet;
}

RegionPtr GpuArea::region_from(std::span<const gpu::Sheet> sheets, Point position) const {
  const gpu::Rect own = rect_of(grid_.region_box(position));
  const Row columns = Row::columns(kRim, kRim + own.right - own.left);
  std::array<Row, kRegionSide> rows{};
  for (const gpu::Sheet& sheet : sheets) {
    const gpu::Rect& rect = sheet.rect();
    if (rect.right <= own.left || rect.left >= own.right) continue;
    for (int y = std::max(own.top, rect.top); y < std::min(own.bottom, rect.bottom); ++y) {
      PlainRow plain;
      for (int i = 0; i < Row::kWords; ++i) {
        plain[i] =
            word_at({sheet.row(y), sheet.pitch()}, own.left - kRim - sheet.origin() + 64 * i);
      }
      rows[y - own.top] = rows[y - own.top] | (Row::from_plain(plain) & columns);
    }
  }
  auto region = std::make_shared<Region>();
  region->cells = Bitmap::of_region(rows);
  region->changes = Changes::everywhere(own.height());
  return region;
}

}  // namespace lifed
