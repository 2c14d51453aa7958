#include "hybrid/hybrid_engine.hpp"

#include <atomic>

#include "hybrid/gpu_cells.hpp"
#include "hybrid/placement.hpp"
#include "life/engines/followed_round.hpp"
#include "life/engines/tiles_engine.hpp"

namespace lifed {
namespace {

using GpuCellsPtr = std::shared_ptr<const GpuCells>;

constexpr Point kDevicePatch{0, -1};
/// Snapshots take about a thirtieth of the time, and come at most once a second.
constexpr double kTimeForEachTransfer = 30;
constexpr double kLeastTimeBetweenSnapshots = 1;
/// The GPU is opened only for this many seconds of CPU work, since opening it takes a good part of
/// a second.
constexpr double kWorthOpening = 2;

World world_of(std::shared_ptr<GpuCells> cells_on_gpu) {
  const Board host = cells_on_gpu->host;
  return {host.rule(), host.generation(), std::move(cells_on_gpu)};
}

/// A step that runs as a job of the actor that owns the device. It ends with no result if the
/// device fails or is full.
template <class Result>
class DeviceStep final : public Step {
 public:
  using Work = std::function<Result(gpu::Device&)>;

  DeviceStep(Accelerator::LeasePtr lease, Work work)
      : lease_(std::move(lease)), work_(std::move(work)) {}

  bool resume() override { return state_->over; }

  void await(std::function<void()> ready) override {
    // The deleter runs when the job is destroyed, whether or not the job was run.
    const std::shared_ptr<void> when_dropped(nullptr,
                                             [state = state_, ready = std::move(ready)](void*) {
                                               state->over = true;
                                               ready();
                                             });
    lease_->post([state = state_, work = std::move(work_), when_dropped](gpu::Device& device) {
      state->result = work(device);
    });
  }

  static const std::optional<Result>& result_of(const Step& step) {
    return static_cast<const DeviceStep&>(step).state_->result;
  }

 private:
  struct State {
    std::optional<Result> result;
    std::atomic<bool> over = false;
  };

  Accelerator::LeasePtr lease_;
  Work work_;
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

/// The world to go on from after the device has failed a step: the snapshot if nothing had been
/// stepped yet, and otherwise a `LostGpuCells` that replays from the snapshot.
World after_device_failure(const World& world) {
  const GpuCellsPtr cells_on_gpu = world.as<GpuCells>();
  if (!cells_on_gpu->field) return cells_on_gpu->snapshot;
  // Drop the field and keep only its survey, so that its memory is free for the replay.
  auto lost = std::make_shared<GpuCells>(*cells_on_gpu);
  lost->field.reset();
  return {world.rule(), world.generation(),
          std::make_shared<LostGpuCells>(world_of(lost), cells_on_gpu->snapshot)};
}

/// A round in which the device steps the GPU area, while bands on the CPU step the other regions.
class DeviceRound final : public Round {
 public:
  DeviceRound(const World& world, const Count& wanted, int threads)
      : world_(world), cells_(world.as<GpuCells>()) {
    const GpuArea& gpu_area = cells_->gpu_area;
    const int most = longest_round(gpu_area, cells_->lease->profile);
    std::tie(around_, generations_) = plan_around(
        cells_->host, gpu_area.regions(), wanted < most ? wanted.convert_to<int>() : most, threads);
    patches_.append_range(around_->patches());
  }

  std::span<const Point> patches() const override { return patches_; }

  std::unique_ptr<Step> start(size_t index) const override {
    if (index > 0) return around_->start(index - 1);
    const auto work = [from = cells_, generations = generations_](gpu::Device& device) {
      const GpuArea& gpu_area = from->gpu_area;
      const auto [birth, survival] = *from->host.rule().automaton().counts();
      const gpu::Field before = from->field ? *from->field : gpu_area.upload(device, from->host);
      gpu_area.write_margins(device, before, from->host);
      const gpu::Field after = device.step(before, {birth, survival}, generations);
      return Stepped{after, gpu_area.survey(device, after), gpu_area.read_rims(device, after)};
    };
    return std::make_unique<DeviceStep<Stepped>>(cells_->lease, work);
  }

  World reduce(std::span<const std::shared_ptr<Step>> steps) const override {
    const auto& stepped = DeviceStep<Stepped>::result_of(*steps.front());
    if (!stepped) return after_device_failure(world_);
    auto next = std::make_shared<GpuCells>(*cells_);
    next->host = around_->reduce(steps.subspan(1)).flat();
    if (!next->field) {
      cells_->host.for_each_region([&](Point at, const Bitmap&) {
        if (next->gpu_area.regions().contains(at)) next->host.put(at, nullptr);
      });
    }
    next->rim_population = 0;
    for (const auto& [position, rim] : stepped->rims) {
      next->host.put(position, rim);
      next->rim_population += rim->cells.population();
    }
    next->field = stepped->field;
    next->recomputed = std::make_shared<GpuCells::Recomputed>();
    next->survey = stepped->survey;
    next->time_since_snapshot += device_time(next->gpu_area, next->lease->profile, generations_);
    return world_of(std::move(next));
  }

 private:
  struct Stepped {
    gpu::Field field;
    GpuArea::Survey survey;
    GpuArea::Regions rims;
  };

  World world_;
  GpuCellsPtr cells_;
  std::unique_ptr<Round> around_;
  int generations_ = 0;
  std::vector<Point> patches_{kDevicePatch};
};

/// A round that downloads the GPU area, and so gives a plain board. No generation passes.
class SnapshotRound final : public Round {
 public:
  explicit SnapshotRound(World world) : world_(std::move(world)) {}

  std::span<const Point> patches() const override { return {&kDevicePatch, 1}; }

  std::unique_ptr<Step> start(size_t /*index*/) const override {
    const GpuCellsPtr cells_on_gpu = world_.as<GpuCells>();
    return std::make_unique<DeviceStep<Board>>(
        cells_on_gpu->lease, [cells_on_gpu](gpu::Device& device) {
          Board board = cells_on_gpu->host;
          cells_on_gpu->gpu_area.download(device, *cells_on_gpu->field, board.grid().box(), board);
          return board;
        });
  }

  World reduce(std::span<const std::shared_ptr<Step>> steps) const override {
    const auto& board = DeviceStep<Board>::result_of(*steps.front());
    return board ? *board : after_device_failure(world_);
  }

 private:
  World world_;
};

/// Wraps a round of a replay, so that its result stays a `LostGpuCells` until the replay reaches
/// the generation of `lost`.
std::unique_ptr<Round> replaying(World lost, std::unique_ptr<Round> round) {
  return followed_by(std::move(round), [lost = std::move(lost)](World progress) -> World {
    if (const auto again = progress.as<LostGpuCells>()) progress = again->progress;
    if (progress.generation() == lost.generation()) return progress;
    return {lost.rule(), lost.generation(),
            std::make_shared<LostGpuCells>(lost, std::move(progress))};
  });
}

class HybridEngine final : public Engine {
 public:
  HybridEngine(int threads, std::shared_ptr<Accelerator> accelerator)
      : threads_(threads),
        tiles_(make_tiles_engine(threads)),
        accelerator_(std::move(accelerator)) {}

  std::string_view name(const World& world) const override { return tiles_->name(world); }

  std::unique_ptr<Round> plan(const World& world, const Count& wanted) const override {
    const auto replay = world.as<LostGpuCells>();
    if (!replay) return plan_ahead(world, wanted);
    const World& progress = replay->progress;
    return replaying(replay->lost,
                     plan_ahead(progress, world.generation() - progress.generation()));
  }

  ReapAndSowLists patches_to_reap_and_sow(const World& before, const World& after) const override {
    ReapAndSowLists patches = tiles_->patches_to_reap_and_sow(before, after);
    const auto away = [](const World& world) {
      return world.as<GpuCells>() || world.as<LostGpuCells>();
    };
    const bool had = away(before);
    if (had != away(after)) (had ? patches.reap : patches.sow).push_back(kDevicePatch);
    return patches;
  }

 private:
  std::unique_ptr<Round> plan_ahead(const World& world, const Count& wanted) const {
    if (const Board* board = world.board()) {
      const auto cells_on_gpu = place(*board, wanted);
      return cells_on_gpu ? make_instant_round(world_of(cells_on_gpu))
                          : tiles_->plan(world, wanted);
    }
    const GpuCellsPtr cells_on_gpu = world.as<GpuCells>();
    const double interval = std::max(
        kLeastTimeBetweenSnapshots,
        kTimeForEachTransfer * transfer_time(cells_on_gpu->gpu_area, cells_on_gpu->lease->profile));
    if (cells_on_gpu->field &&
        (cells_on_gpu->time_since_snapshot > interval || cells_on_gpu->population() == 0)) {
      return std::make_unique<SnapshotRound>(world);
    }
    return std::make_unique<DeviceRound>(world, wanted, threads_);
  }

  /// Chooses an area of `board` for the GPU, or returns null if the CPU should step it all. A short
  /// tick never repays a transfer by itself, so the time that such ticks could have saved adds up
  /// in `missed_saving_` until it does.
  std::shared_ptr<GpuCells> place(const Board& board, const Count& wanted) const {
    const bool forced = accelerator_->forced();
    if (board.population() == 0 || (!forced && board.restless().size() < 4)) return nullptr;
    const double generations = std::min<Count>(wanted, Count(1) << 62).convert_to<double>();
    Accelerator::LeasePtr lease = accelerator_->lease();
    if (!lease) {
      if (accelerator_->can_open()) open_if_worthwhile(board, generations);
      return nullptr;
    }
    auto candidate = find_candidate(board, threads_, accelerator_->room(), forced);
    if (!candidate) return nullptr;
    const auto saving = [&](double steps) {
      return steps * candidate->cpu_generation -
             device_time(candidate->gpu_area, lease->profile, steps);
    };
    if (!forced &&
        missed_saving_ + saving(generations) < transfer_time(candidate->gpu_area, lease->profile)) {
      missed_saving_ = std::max(0.0, missed_saving_ + saving(std::min<double>(generations, kRim)));
      return nullptr;
    }
    missed_saving_ = 0;
    return std::make_shared<GpuCells>(accelerator_, std::move(lease),
                                      std::move(candidate->gpu_area), board);
  }

  /// Asks for the device to be opened once the board has enough dense work to justify that.
  void open_if_worthwhile(const Board& board, double generations) const {
    // A soup thins out, so only its next few thousand generations are counted on.
    const auto candidate =
        find_candidate(board, threads_, std::numeric_limits<size_t>::max(), false);
    if (!candidate) return;
    missed_saving_ =
        missed_saving_ + candidate->cpu_generation * std::min<double>(generations, kRim);
    if (missed_saving_ + candidate->cpu_generation * std::min(generations, 4096.0) > kWorthOpening)
      accelerator_->request_open();
  }

  int threads_;
  EnginePtr tiles_;
  std::shared_ptr<Accelerator> accelerator_;
  /// The seconds that the GPU could have saved on rounds that stayed on the CPU.
  mutable std::atomic<double> missed_saving_ = 0;
};

}  // namespace

EnginePtr make_hybrid_engine(int threads, std::shared_ptr<Accelerator> accelerator) {
  return std::make_shared<HybridEngine>(threads, std::move(accelerator));
}

}  // namespace lifed
