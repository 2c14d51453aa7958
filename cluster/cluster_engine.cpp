#include "cluster/cluster_engine.hpp"

#include "life/base/wait.hpp"
#include "life/kernel/window.hpp"

namespace lifed::cluster {
namespace {

/// A shard may grow to this many times its share before the board is divided again.
constexpr double kImbalance = 1.3;
constexpr int kRoundsBetweenBalancing = 64;

Point patch_of(size_t shard) { return {1, static_cast<int64_t>(shard)}; }

/// A round in which each worker steps its shard, given the rims of the shards above and below. If a
/// worker is lost, the round leaves the world as it was, and the next round recovers it.
class ShardsRound final : public Round {
 public:
  ShardsRound(World world, Shards shards, const Count& wanted)
      : world_(std::move(world)), shards_(std::move(shards)) {
    const bool restless =
        std::ranges::any_of(shards_, [](const Shard& shard) { return shard.summary->restless; });
    generations_ =
        restless ? std::min<Count>(wanted, Window::longest_visit(world_.rule())) : wanted;
    for (size_t i = 0; i < shards_.size(); ++i) patches_.push_back(patch_of(i));
  }

  std::span<const Point> patches() const override { return patches_; }

  std::unique_ptr<Step> start(size_t index) const override {
    const size_t count = shards_.size();
    const bool wraps = world_.grid().y.wraps();
    Writer details;
    details.count(generations_);
    if (index > 0 || wraps) details.text(shards_[(index + count - 1) % count].summary->bottom);
    if (index + 1 < count || wraps) details.text(shards_[(index + 1) % count].summary->top);
    return std::make_unique<Remote>(shards_[index].handle, std::move(details));
  }

  World reduce(std::span<const std::shared_ptr<Step>> steps) const override {
    Shards next;
    try {
      for (size_t i = 0; i < steps.size(); ++i) {
        WorkerRequest& request = *static_cast<Remote&>(*steps[i]).request;
        Reader answer = request.answer();
        next.push_back(shard_from(request.made(), shards_[i].rows, answer));
      }
    } catch (const WorkerLost&) {
      return world_;
    }
    return world_of(Board(world_.rule(), world_.generation() + generations_), std::move(next));
  }

 private:
  /// A step that sends one `Order::step` to a worker, and waits for the answer.
  struct Remote final : Step {
    Remote(ShardHandlePtr from, Writer details)
        : from(std::move(from)), details(std::move(details)) {}

    bool resume() override { return request && request->done(); }
    void await(std::function<void()> ready) override {
      request.emplace(from->worker, Order::step, from, details, std::move(ready));
    }

    ShardHandlePtr from;
    Writer details;
    std::optional<WorkerRequest> request;
  };

  World world_;
  Shards shards_;
  Count generations_;
  std::vector<Point> patches_;
};

/// A round that moves cells between machines on a background thread. No generation passes.
class MovingRound final : public Round {
 public:
  MovingRound(Point patch, const Cluster& cluster, std::function<World()> move,
              std::function<void()> on_end)
      : patch_(patch), cluster_(cluster), move_(std::move(move)), on_end_(std::move(on_end)) {}

  std::span<const Point> patches() const override { return {&patch_, 1}; }
  std::unique_ptr<Step> start(size_t /*index*/) const override {
    return std::make_unique<Move>(*this);
  }
  World reduce(std::span<const std::shared_ptr<Step>> steps) const override {
    on_end_();
    return static_cast<Move&>(*steps.front()).moved.get();
  }

 private:
  struct Move final : Step {
    explicit Move(const MovingRound& round) : round(round) {}

    bool resume() override { return moved.valid() && is_ready(moved); }
    void await(std::function<void()> ready) override {
      const auto task = std::make_shared<std::packaged_task<World()>>(round.move_);
      moved = task->get_future();
      round.cluster_.in_background([task, ready = std::move(ready)] {
        (*task)();
        ready();
      });
    }

    const MovingRound& round;
    std::future<World> moved;
  };

  Point patch_;
  const Cluster& cluster_;
  std::function<World()> move_;
  std::function<void()> on_end_;
};

class ClusterEngine final : public Engine {
 public:
  ClusterEngine(EnginePtr local, std::shared_ptr<Cluster> cluster)
      : local_(std::move(local)), cluster_(std::move(cluster)) {}

  std::string_view name(const World& world) const override { return local_->name(world); }
  std::string_view setting() const override { return local_->setting(); }

  World adopt(const World& world, const Budget& budget) const override {
    return world.as<ShardedCells>() ? world : local_->adopt(world, budget);
  }

  Revised apply(const Effect& effect, const World& world, const Budget& budget) const override {
    return cluster_->apply(effect, world, budget);
  }

  bool wants_to_relocate(const World& world) const override {
    const uint64_t version = cluster_->version();
    if (const auto sharded = world.as<ShardedCells>())
      return tried_->arranging != version && is_misplaced(*sharded);
    return tried_->spreading != version && is_worth_spreading(world);
  }

  std::unique_ptr<Round> plan(const World& world, const Count& wanted) const override {
    const auto sharded = world.as<ShardedCells>();
    if (sharded && sharded->lost()) return move(world, [sharded] { return sharded->recovered(); });
    const bool due = sharded && ++rounds_ % kRoundsBetweenBalancing == 0;
    if (wants_to_relocate(world) || (due && is_unbalanced(world)))
      return move(world, rearranger(world));
    if (wanted == 0) return make_instant_round(world);
    if (!sharded) return local_->plan(world, wanted);
    try {
      return std::make_unique<ShardsRound>(world, sharded->shards(), wanted);
    } catch (const WorkerLost&) {
      return make_instant_round(world);
    }
  }

  ReapAndSowLists patches_to_reap_and_sow(const World& before, const World& after) const override {
    const auto here = [](const World& world) { return world.as<ShardedCells>() ? World() : world; };
    const auto shards = [](const World& world) {
      return world.as<ShardedCells>() ? world.as<ShardedCells>()->shard_count() : 0;
    };
    ReapAndSowLists patches = local_->patches_to_reap_and_sow(here(before), here(after));
    const ReapAndSowLists away = bands_to_reap_and_sow(shards(before), shards(after));
    for (const Point band : away.reap) patches.reap.push_back(patch_of(band.y));
    for (const Point band : away.sow) patches.sow.push_back(patch_of(band.y));
    return patches;
  }

 private:
  bool is_worth_spreading(const World& world) const {
    return world.board() != nullptr && world.population() > 0 && !cluster_->workers().empty() &&
           cluster_->is_worth_spreading(world, static_cast<double>(world.bytes()));
  }

  /// Whether the shards are not on exactly the current workers, one on each.
  bool is_misplaced(const ShardedCells& sharded) const {
    return !std::ranges::equal(sharded.shards_unchecked(), cluster_->workers(), {},
                               &Shard::worker) ||
           sharded.lost();
  }

  /// Whether a shard has outgrown its share, or the whole world belongs in the daemon again.
  bool is_unbalanced(const World& world) const {
    const auto bytes = static_cast<double>(world.bytes_anywhere());
    const Offers offers = cluster_->offers_for(world);
    const std::vector<double> shares = shares_of(offers, bytes);
    for (const Shard& shard : world.as<ShardedCells>()->shards_unchecked()) {
      const auto offer = std::ranges::find(offers, shard.worker(), &Offer::worker);
      const double share = offer != offers.end() ? shares[offer - offers.begin()] : 0;
      if (static_cast<double>(shard.summary->bytes()) > kImbalance * share * bytes) return true;
    }
    return cluster_->belongs_in_daemon(world);
  }

  /// Returns a function that rearranges `world`. If the move fails, the cells stay where they are
  /// until the set of workers next changes.
  std::function<World()> rearranger(const World& world) const {
    return [cluster = cluster_.get(), world, tried = tried_, version = cluster_->version()] {
      World moved = world;
      if (refusal_of([&] { moved = cluster->rearrange(world); })) tried->spreading = version;
      return moved;
    };
  }

  std::unique_ptr<Round> move(const World& world, std::function<World()> how) const {
    return std::make_unique<MovingRound>(
        world.as<ShardedCells>() ? patch_of(0) : kOnlyPatch, *cluster_, std::move(how),
        [tried = tried_, version = cluster_->version()] { tried->arranging = version; });
  }

  /// The values of `Cluster::version` at which a move was last tried. The same move is not tried
  /// again until the version changes.
  struct Tried {
    std::atomic<uint64_t> arranging = 0;  ///< When the last move of any kind was planned.
    std::atomic<uint64_t> spreading = 0;  ///< When the last refused move was planned.
  };

  EnginePtr local_;
  std::shared_ptr<Cluster> cluster_;
  std::shared_ptr<Tried> tried_ = std::make_shared<Tried>();
  mutable std::atomic<uint64_t> rounds_ = 0;
};

}  // namespace

EnginePtr make_cluster_engine(EnginePtr local, std::shared_ptr<Cluster> cluster) {
  return std::make_shared<ClusterEngine>(std::move(local), std::move(cluster));
}

}  // namespace lifed::cluster
