#pragma once

#include <memory>
#include <optional>
#include <span>

#include "life/base/geometry.hpp"
#include "life/board/row.hpp"

namespace lifed {

/// A region's cells at one generation, at their places in its window: the top-left cell is at
/// column `kRim` of row `kRim`. Only rows with live cells are kept, so a glider costs three rows
/// and a soup 8/7 bits a cell.
class Bitmap {
 public:
  Bitmap() = default;
  /// `rows` holds each plane in turn, with a row for each member of `live`. None of the first
  /// plane's is blank.
  Bitmap(const RowSet& live, int count, std::unique_ptr<Row[]> rows, int planes = 1);

  /// From a region's rows, top first, blank ones too.
  static Bitmap of_region(std::span<const Row> rows);

  bool empty() const { return count_ == 0; }
  uint32_t population() const { return population_; }
  const RowSet& live_rows() const { return live_; }
  /// All rows laid over each other.
  const Row& live_columns() const { return columns_; }
  std::span<const Row> rows() const { return {rows_.get(), static_cast<size_t>(count_)}; }
  int planes() const { return planes_; }
  /// The same row in another plane, for one of `rows()`.
  const Row& in_plane(const Row& row, int plane) const { return (&row)[plane * count_]; }
  /// Whether any cell is in a state above 1.
  bool has_ages() const { return std::ranges::any_of(all_rows().subspan(count_), &Row::any); }
  int state(int x, int y) const;
  size_t bytes() const { return all_rows().size_bytes(); }

  /// Visits `(y, row)` for the rows with live cells from `begin` up to but not including `end`.
  template <class Visit>
  [[gnu::always_inline]] void for_each_row(int begin, int end, Visit visit) const {
    const Row* next = rows_.get() + live_.rank(begin);
    live_.for_each(begin, end, [&](int y) { visit(y, *next++); });
  }

  /// The box around the live cells, given the region's own.
  Box box(const Box& region) const;

  friend bool operator==(const Bitmap& a, const Bitmap& b) {
    return a.live_ == b.live_ && std::ranges::equal(a.all_rows(), b.all_rows());
  }

 private:
  std::span<const Row> all_rows() const {
    return {rows_.get(), static_cast<size_t>(count_) * planes_};
  }

  RowSet live_;
  Row columns_{};
  std::unique_ptr<Row[]> rows_;
  int count_ = 0;
  int planes_ = 1;
  uint32_t population_ = 0;
};

/// Visits `(y, the cells whose states differ, b's row)` for the rows where some do.
template <class Visit>
void for_each_difference(const Bitmap& a, const Bitmap& b, Visit visit) {
  static constexpr Row kBlank{};
  const Row* next_a = a.rows().data();
  const Row* next_b = b.rows().data();
  (a.live_rows() | b.live_rows()).for_each([&](int y) {
    const Row* was = a.live_rows().contains(y) ? next_a++ : &kBlank;
    const Row* is = b.live_rows().contains(y) ? next_b++ : &kBlank;
    Row differing = *was ^ *is;
    for (int plane = 1; plane < a.planes() && was != &kBlank && is != &kBlank; ++plane) {
      differing = differing | (a.in_plane(*was, plane) ^ b.in_plane(*is, plane));
    }
    if (differing.any()) visit(y, differing, *is);
  });
}

/// Where a region is still changing.
///
/// A cell with no change within two cells of it is sure to be the same two generations later. The
/// kernel gets that by comparing generations two apart; an edit by recording the cells it touched.
struct Changes {
  RowSet rows;
  bool near_left =
      false;  ///< Some lie within a rim of that side, so the neighbour there sees them.
  bool near_right = false;

  static Changes everywhere(int height) {
    Changes all{{}, true, true};
    all.rows.insert(RowSet::all(), kRim, kRim + height, 0);
    return all;
  }

  /// Adds changes in `columns` of a region `width` wide.
  void add_columns(const Row& columns, int width) {
    near_left = near_left || (columns & Row::columns(0, 2 * kRim)).any();
    near_right = near_right || (columns & Row::columns(width, kWindowSide)).any();
  }
  bool near_top() const { return rows.first() < 2 * kRim; }
  bool near_bottom(int height) const { return rows.last() >= height; }
};

/// The period of the glider and of the three standard spaceships.
inline constexpr int kShipPeriod = 4;

/// How far cells move in `kShipPeriod` generations.
struct Move {
  int dx;
  int dy;
};

/// One square of the plane. Never modified once it is on a board.
///
/// A region with changes is *restless* and holds one generation. One without is *asleep*: it is
/// proved to repeat every two generations, and holds both, unless they are the same.
struct Region {
  Bitmap cells;
  std::optional<Bitmap> other_phase;
  int phase = 0;  ///< The board's phase at which `cells` is current.
  Changes changes;
  /// Set if its cells, were they alone, are proved to do nothing but move.
  std::optional<Move> velocity;
  uint32_t work = 0;  ///< Rows stepped in its last visit, to forecast the next.

  bool restless() const { return !changes.rows.empty(); }
  const Bitmap& at(int board_phase) const {
    return other_phase && board_phase != phase ? *other_phase : cells;
  }
  size_t bytes() const {
    return kOverhead + cells.bytes() + (other_phase ? other_phase->bytes() : 0);
  }
  /// Whether a board loses nothing by leaving this region out.
  bool vacant(int height) const;

  /// What a region costs beside its rows, with its place in a board.
  static constexpr size_t kOverhead = 512;
};

using RegionPtr = std::shared_ptr<const Region>;

}  // namespace lifed
