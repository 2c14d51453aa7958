// A patch is a band of the regions that are awake, in reading order. The borders between bands are
// drawn afresh each round, so that each has the same work. Patch 0,i is the i-th band.

#include "life/engines/tiles_engine.hpp"

#include <algorithm>

#include "life/engines/seams.hpp"
#include "life/kernel/move_ships.hpp"
#include "life/kernel/window.hpp"

namespace lifed {
namespace {

// Work is counted in rows of B3/S23 stepped for one generation, which take 3 to 4 ns each.

uint64_t work_of(const Region& region, const Rule& rule) {
  return uint64_t{region.work} * rule.automaton().cost();
}

/// What a visit costs apart from stepping.
constexpr uint64_t kVisitWork = 150;
/// The least that repays a message to another thread.
constexpr uint64_t kPatchWork = 4'000;
/// The most between two chances for other actors to run.
constexpr uint64_t kSliceWork = 200'000;
/// A heavy round has spare patches, so that a thread that finishes early finds more to do.
constexpr size_t kPatchesPerThread = 4;

/// The regions to visit in a round, and for how long.
struct VisitPlan {
  struct Visit {
    Point region;
    uint64_t work;
  };

  std::vector<Visit> visits;
  uint64_t work = 0;
  int generations = 0;

  bool suits_one_patch(uint64_t most_work) const { return work <= most_work || visits.size() == 1; }
};

/// A region is awake if it is restless, or if a neighbour has changes within a rim of it. That sows
/// the absent regions that life may grow into, in time for the longest round.
void add_awake(std::vector<VisitPlan::Visit>& visits, const Board& board, Point at,
               const Region& region) {
  const Grid& grid = board.grid();
  visits.push_back({at, kVisitWork + work_of(region, board.rule())});
  const Changes& changes = region.changes;
  const int up = changes.near_top() ? -1 : 0;
  const int down = changes.near_bottom(grid.y.region_size(at.y)) ? 1 : 0;
  for (int dy = up; dy <= down; ++dy) {
    for (int dx = changes.near_left ? -1 : 0; dx <= (changes.near_right ? 1 : 0); ++dx) {
      const auto x = grid.x.region_after(at.x, dx);
      const auto y = grid.y.region_after(at.y, dy);
      if ((dx != 0 || dy != 0) && x && y && board.restless().find({*x, *y}) == nullptr)
        visits.push_back({{*x, *y}, kVisitWork});
    }
  }
}

bool overflows(const Grid& grid, Point region) {
  return grid.x.region_overflows(region.x) || grid.y.region_overflows(region.y);
}

VisitPlan plan_visits(const Board& board, const Count& wanted, const Box& taken = {}) {
  const Grid& grid = board.grid();
  VisitPlan plan;
  auto& visits = plan.visits;
  visits.reserve(2 * board.restless().size());
  board.restless().for_each(
      [&](Point at, const RegionPtr& region) { add_awake(visits, board, at, *region); });
  std::ranges::sort(visits, {}, &VisitPlan::Visit::region);
  const auto repeats = std::ranges::unique(visits, {}, &VisitPlan::Visit::region);
  visits.erase(repeats.begin(), repeats.end());
  std::erase_if(visits, [&](const auto& planned) {
    return taken.contains(planned.region) || !board.holds(planned.region);
  });

  int longest =
      visits.empty() ? std::numeric_limits<int>::max() : Window::longest_visit(board.rule());
  for (const auto& planned : visits) {
    plan.work += planned.work;
    // Single steps find the last generation that still has 64-bit addresses.
    if (overflows(grid, planned.region)) longest = 1;
  }
  plan.generations = wanted < longest ? wanted.convert_to<int>() : longest;
  return plan;
}

/// What a visit found: a region to sow, or null if it is to be reaped.
struct Visited {
  Point position;
  RegionPtr region;
};

/// Adds the outcome of a visit to `answer`, unless the board is right as it is. Returns the work.
uint64_t visit(const Board& board, Point position, int generations, std::vector<Visited>& answer) {
  const Window window(board, position, generations);
  std::optional<Region> moved = move_ships(window);
  Region next = moved ? std::move(*moved) : board.rule().automaton().step_window(window);
  const uint64_t work = kVisitWork + work_of(next, board.rule());
  const Region* old = board.region(position);
  if (next.vacant(window.height)) {
    if (old != nullptr) answer.push_back({position, nullptr});
    return work;
  }
  const bool undisturbed = old != nullptr && !old->restless() && !next.restless() &&
                           old->at(0) == next.at(0) && old->at(1) == next.at(1);
  if (!undisturbed) answer.push_back({position, std::make_shared<Region>(std::move(next))});
  return work;
}

void put_all(Board& board, std::span<const Visited> answer) {
  for (const auto& [position, region] : answer) {
    if (region && overflows(board.grid(), position)) {
      const Box box = region->cells.box(board.grid().region_box(position));
      if ((box & Box::everything()) != box) refuse_past_the_end();
    }
    board.put(position, region);
  }
}

/// The work is shared among bands, which read each other's rims from the board that they all have.
class BandedRound final : public Round {
 public:
  BandedRound(Board board, VisitPlan plan, size_t bands)
      : board_(std::move(board)), plan_(std::move(plan)) {
    uint64_t before = 0;
    for (size_t i = 0; i < plan_.visits.size(); ++i) {
      const uint64_t middle = before + plan_.visits[i].work / 2;
      if (middle * bands >= plan_.work * patches_.size()) {
        patches_.push_back({0, std::ssize(patches_)});
        borders_.push_back(i);
      }
      before += plan_.visits[i].work;
    }
    borders_.push_back(plan_.visits.size());
  }

  std::span<const Point> patches() const override { return patches_; }

  std::unique_ptr<Step> start(size_t index) const override {
    return std::make_unique<Band>(*this, borders_[index], borders_[index + 1]);
  }

  World reduce(std::span<const std::shared_ptr<Step>> steps) const override {
    Board next = board_;
    next.advance(plan_.generations);
    for (const auto& step : steps) put_all(next, static_cast<const Band&>(*step).answer());
    return next;
  }

 private:
  class Band final : public Step {
   public:
    Band(const BandedRound& round, size_t begin, size_t end)
        : round_(round), next_(begin), end_(end) {
      answer_.reserve(end - begin);
    }

    bool resume() override {
      const VisitPlan& plan = round_.plan_;
      for (uint64_t work = 0; next_ < end_ && work < kSliceWork; ++next_) {
        work += visit(round_.board_, plan.visits[next_].region, plan.generations, answer_);
      }
      return next_ == end_;
    }

    std::span<const Visited> answer() const { return answer_; }

   private:
    const BandedRound& round_;
    size_t next_;
    size_t end_;
    std::vector<Visited> answer_;
  };

  Board board_;
  VisitPlan plan_;
  std::vector<Point> patches_;
  std::vector<size_t> borders_;
};

/// There is too little work to share. One patch has every rim, so it need not come back for them:
/// it goes on for a slice of time, or until there is more to do.
class SoloRound final : public Round {
 public:
  SoloRound(Board board, VisitPlan plan, Count wanted, uint64_t most_work)
      : board_(std::move(board)),
        plan_(std::move(plan)),
        wanted_(std::move(wanted)),
        most_work_(most_work) {}

  std::span<const Point> patches() const override { return {&kOnlyPatch, 1}; }

  std::unique_ptr<Step> start(size_t /*index*/) const override {
    return std::make_unique<Solo>(*this);
  }

  World reduce(std::span<const std::shared_ptr<Step>> steps) const override {
    const auto& solo = static_cast<const Solo&>(*steps.front());
    Board next = solo.board;
    put_all(next, solo.answer);
    return next;
  }

 private:
  struct Solo final : Step {
    explicit Solo(const SoloRound& round) : round(round), board(round.board_) {}

    bool resume() override {
      VisitPlan plan = round.plan_;
      Count left = round.wanted_;
      for (uint64_t work = 0;;) {
        for (const auto& planned : plan.visits) {
          work += visit(board, planned.region, plan.generations, answer);
        }
        board.advance(plan.generations);
        left -= plan.generations;
        // A single step may have left the plane, which is for `reduce` to refuse.
        if (left == 0 || work >= kSliceWork || plan.generations == 1) return true;
        put_all(board, answer);
        answer.clear();
        plan = plan_visits(board, left);
        if (plan.visits.empty() || !plan.suits_one_patch(round.most_work_)) return true;
      }
    }

    const SoloRound& round;
    Board board;
    std::vector<Visited> answer;  ///< Of the last visits; not yet on `board`.
  };

  Board board_;
  VisitPlan plan_;
  Count wanted_;
  uint64_t most_work_;
};

/// How many bands the work repays.
size_t bands_for(const VisitPlan& plan, size_t threads) {
  const size_t busy = std::clamp<size_t>(plan.work / kPatchWork, 1, threads);
  return busy * std::clamp<size_t>(plan.work / (threads * 4 * kPatchWork), 1, kPatchesPerThread);
}

class TilesEngine final : public Engine {
 public:
  explicit TilesEngine(int threads) : threads_(static_cast<size_t>(threads)) {}

  std::string_view name(const World& /*world*/) const override { return "tiles"; }

  std::unique_ptr<Round> plan(const World& world, const Count& wanted) const override {
    const Board board = world.flat();
    if (board.population() == 0) return rest(Board(board.rule(), board.generation()), wanted);
    if (!board.grid().has_seams()) return plan_plainly(board, wanted);
    return with_seams(board, plan_plainly(board, 1));
  }

  ReapAndSowLists patches_to_reap_and_sow(const World& before, const World& after) const override {
    return bands_to_reap_and_sow(patch_count(before), patch_count(after));
  }

 private:
  /// Nothing is awake, so any number of generations pass at once.
  static std::unique_ptr<Round> rest(Board board, const Count& generations) {
    board.advance(generations);
    return make_instant_round(std::move(board));
  }

  std::unique_ptr<Round> plan_plainly(const Board& board, const Count& wanted) const {
    if (board.restless().empty()) return rest(board, wanted);
    VisitPlan plan = plan_visits(board, wanted);
    const uint64_t solo_work = threads_ == 1 ? kSliceWork : 2 * kPatchWork;
    if (plan.suits_one_patch(solo_work))
      return std::make_unique<SoloRound>(board, std::move(plan), wanted, solo_work);
    const size_t bands = std::min(bands_for(plan, threads_), patch_count(board));
    return std::make_unique<BandedRound>(board, std::move(plan), bands);
  }

  size_t patch_count(const World& world) const {
    const size_t most = threads_ * kPatchesPerThread;
    const Board* board = world.board();
    if (board == nullptr) return world.is_in_memory() ? std::min<size_t>(threads_, 2) : most;
    return board->population() == 0 ? 0 : std::min(board->region_count(), most);
  }

  size_t threads_;
};

}  // namespace

std::pair<std::unique_ptr<Round>, int> plan_around(const Board& board, const Box& taken, int wanted,
                                                   int threads) {
  VisitPlan plan = plan_visits(board, wanted, taken);
  const int generations = plan.generations;
  const size_t bands = bands_for(plan, threads);
  return {std::make_unique<BandedRound>(board, std::move(plan), bands), generations};
}

EnginePtr make_tiles_engine(int threads) { return std::make_shared<TilesEngine>(threads); }

}  // namespace lifed
