#pragma once

#include <array>
#include <vector>

#include "life/base/count.hpp"
#include "life/board/point_map.hpp"
#include "life/board/region.hpp"
#include "life/rules/rule.hpp"

namespace lifed {

/// A universe at one generation: its rule and its cells.
///
/// A board is a value. Copying takes constant time, and no change to a copy shows in the original,
/// so any thread may read one for as long as it likes while the universe moves on.
class Board {
 public:
  Board() = default;
  explicit Board(Rule rule, Count generation = 0)
      : rule_(std::move(rule)), generation_(std::move(generation)) {}

  const Rule& rule() const { return rule_; }
  const Grid& grid() const { return rule_.grid; }
  const Count& generation() const { return generation_; }
  uint64_t population() const { return population_[phase_]; }
  /// The memory that its regions take.
  size_t bytes() const { return bytes_; }

  /// The box around all live cells. Takes time in proportion to the number of regions.
  Box box() const;
  /// `cell` must be on the grid.
  int state(Point cell) const;
  /// Its neighbours that are in state 1.
  Block around(Point cell) const;

  /// 0 or 1, flipping each generation. It selects the current cells of a sleeping region.
  int phase() const { return phase_; }
  size_t region_count() const { return restless_.size() + asleep_.size(); }
  const PointMap<RegionPtr>& restless() const { return restless_; }
  const Region* region(Point position) const {
    const RegionPtr* found = restless_.find(position);
    if (found == nullptr) found = asleep_.find(position);
    return found != nullptr ? found->get() : nullptr;
  }
  /// The region must be there.
  RegionPtr share(Point position) const {
    const RegionPtr* found = restless_.find(position);
    return *(found != nullptr ? found : asleep_.find(position));
  }
  /// A region's current cells; blank if the board has no such region.
  const Bitmap& cells(Point position) const;
  /// Visits `(position, cells)` for every region, in no particular order.
  template <class Visit>
  void for_each_region(Visit visit) const {
    const auto current = [&](Point at, const RegionPtr& region) { visit(at, region->at(phase_)); };
    restless_.for_each(current);
    asleep_.for_each(current);
  }
  /// The positions of the regions that overlap `area`, in reading order.
  std::vector<Point> regions_in(const Box& area) const;

  /// The rows of regions that it answers for: all, unless it is one machine's share of a board.
  /// Edits and rounds leave the others alone.
  const Span& rows() const { return rows_; }
  void set_rows(const Span& rows) { rows_ = rows; }
  bool is_whole() const { return rows_ == Span{kMinAddress, kMaxAddress}; }
  bool holds(Point position) const { return rows_.contains(position.y); }

  /// Replaces a region, or removes it if `region` is null.
  void put(Point position, RegionPtr region);
  /// Counts generations as passed. The caller puts every region that was awake in them.
  void advance(const Count& generations);
  /// The same, for generations that are proved to bring back the very same cells.
  void skip_cycles(const Count& generations) { generation_ += generations; }

 private:
  void account(const Region& region, int sign);

  Rule rule_;
  Count generation_;
  Span rows_{kMinAddress, kMaxAddress};
  int phase_ = 0;
  PointMap<RegionPtr> restless_;
  PointMap<RegionPtr> asleep_;
  std::array<uint64_t, 2> population_{};
  size_t bytes_ = 0;
};

}  // namespace lifed
