#include "life/seams.hpp"

#include <set>

#include "life/editor.hpp"

namespace lifed {
namespace {

class SeamedRound final : public Round {
 public:
  SeamedRound(Board before, std::unique_ptr<Round> inner)
      : before_(std::move(before)), inner_(std::move(inner)) {}

  std::span<const Point> patches() const override { return inner_->patches(); }
  std::unique_ptr<Step> start(size_t index) const override { return inner_->start(index); }

  World reduce(std::span<const std::shared_ptr<Step>> steps) const override {
    const Grid& grid = before_.grid();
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
      for (const Point cell : live_cells(before_, edge, std::numeric_limits<uint64_t>::max())) {
        grid.for_each_neighbour(cell, [&](Point near, Block /*bit*/) {
          if (on_edge(near)) affected.insert(near);
        });
      }
    }
    Editor editor(inner_->reduce(steps).flat(), {});
    for (const Point cell : affected) {
      editor.set(cell.x, cell.y, before_.rule().next(before_.state(cell), before_.around(cell)));
    }
    return std::move(editor).finish().board;
  }

 private:
  Board before_;
  std::unique_ptr<Round> inner_;
};

}  // namespace

std::unique_ptr<Round> with_seams(Board before, std::unique_ptr<Round> on_a_plane) {
  return std::make_unique<SeamedRound>(std::move(before), std::move(on_a_plane));
}

}  // namespace lifed
