#include "hybrid/placement.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>

namespace lifed {
namespace {

/// The CPU kernel's time for one row and generation, on one thread.
constexpr double kRowTime = 4e-9;
/// A region is dense if its last visit stepped this many rows, an eighth of the most possible.
constexpr uint32_t kDenseWork = kRegionSide * kRim / 8;
/// The fixed cost of a round: messages, kernel launches and the wait for the population.
constexpr double kRoundTime = 100e-6;
constexpr double kLongestRoundTime = 20e-3;
/// A field's width and height must fit in an `int`.
constexpr Wide kMostRegionsAcross = (1 << 30) / kRegionSide;

/// The rows that each dense region stepped in its last visit, by the region's position.
using Work = boost::unordered_flat_map<Point, uint32_t, PointHash>;

struct DenseGroup {
  Box regions;
  double work = 0;
};

Box around(Point region) { return Box::at(region.x, region.y, 1, 1); }

/// Removes one connected group of regions from `dense`, and returns the group.
DenseGroup take_group(Work& dense) {
  DenseGroup group;
  std::vector<Point> frontier;
  const auto take = [&](Work::iterator region) {
    group.regions = group.regions | around(region->first);
    group.work += region->second;
    frontier.push_back(region->first);
    dense.erase(region);
  };
  take(dense.begin());
  while (!frontier.empty()) {
    const Point at = frontier.back();
    frontier.pop_back();
    Grid().for_each_neighbour(at, [&](Point near, Block /*bit*/) {
      if (const auto region = dense.find(near); region != dense.end()) take(region);
    });
  }
  return group;
}

/// Widens a span that covers over half of a bounded axis to the whole axis, which needs no rims.
Span rounded_up(const Span& regions, const Axis& axis) {
  if (!axis.bounded()) return regions;
  const Span all{0, axis.region_of(static_cast<int64_t>(axis.span().last))};
  return 2 * regions.size() > all.size() ? all : regions;
}

/// A small field cannot keep a whole device busy, so it is stepped at less than the peak rate.
double generation_time(const GpuArea& gpu_area, const Profile& profile) {
  return gpu_area.cells() /
         (profile.cells_a_second * gpu::useful_share(gpu_area.shape(), profile.warps));
}

}  // namespace

std::optional<Candidate> find_candidate(const Board& board, int threads, size_t bytes,
                                        bool forced) {
  const Grid& grid = board.grid();
  if (board.rule().states() > 2 || !board.rule().automaton().counts() || grid.has_seams())
    return std::nullopt;
  Work dense;
  bool near_the_end = false;
  board.restless().for_each([&](Point at, const RegionPtr& region) {
    if (forced || region->work >= kDenseWork) dense.emplace(at, region->work + 1);
    near_the_end =
        near_the_end || std::max(std::abs(at.x), std::abs(at.y)) > kMaxAddress / kWindowSide;
  });
  if (dense.empty() || near_the_end) return std::nullopt;
  DenseGroup best;
  while (!dense.empty())
    best = std::max(best, take_group(dense), [](auto& a, auto& b) { return a.work < b.work; });

  Box regions{rounded_up(best.regions.x, grid.x), rounded_up(best.regions.y, grid.y)};
  const auto area = [](const Box& box) { return static_cast<double>(box.x.size() * box.y.size()); };
  while (!regions.empty()) {
    Span& longer = regions.x.size() > regions.y.size() ? regions.x : regions.y;
    if (longer.size() <= kMostRegionsAcross) {
      GpuArea gpu_area(grid, regions);
      if (gpu_area.bytes() <= static_cast<double>(bytes)) {
        const double work = best.work * std::min(1.0, area(regions) / area(best.regions));
        return Candidate{std::move(gpu_area), work / kRim * kRowTime / threads};
      }
    }
    longer.last -= 1 + longer.size() / 16;
  }
  return std::nullopt;
}

double device_time(const GpuArea& gpu_area, const Profile& profile, double generations) {
  const double rounds = std::ceil(generations / longest_round(gpu_area, profile));
  return generations * generation_time(gpu_area, profile) +
         rounds * (kRoundTime + gpu_area.rim_cells() / profile.transferred_cells_a_second);
}

double transfer_time(const GpuArea& gpu_area, const Profile& profile) {
  return 2 * (kRoundTime + gpu_area.cells() / profile.transferred_cells_a_second);
}

int longest_round(const GpuArea& gpu_area, const Profile& profile) {
  if (gpu_area.open()) return kRim;
  const double rims = kLongestRoundTime / generation_time(gpu_area, profile) / kRim;
  // However small the field, each pass costs a launch.
  return kRim * static_cast<int>(std::clamp(rims, 1.0, 256.0));
}

}  // namespace lifed
