#pragma once

#include "hybrid/accelerator.hpp"
#include "hybrid/gpu_area.hpp"
#include "life/board/world.hpp"

namespace lifed {

/// The cells of a world whose `GpuArea` is in device memory, while the rest are on the host.
///
/// If the device loses its cells, stepping `snapshot` gives them again. Every edit first moves all
/// cells back to the host, so nothing but stepping can have happened since the snapshot.
struct GpuCells final : CellStorage {
  GpuCells(std::shared_ptr<Accelerator> accelerator, Accelerator::LeasePtr lease, GpuArea gpu_area,
           const Board& board);

  Count population() const override {
    return host.population() - rim_population + survey.population;
  }
  Bounds bounds() const override { return Bounds::of(host.box() | survey.box); }
  size_t bytes() const override { return host.bytes() + (field ? snapshot.bytes() : 0); }
  std::string_view device() const override { return "cuda"; }
  std::vector<Activity> activity(const Box& area) const override;
  Board flat(const Box& area, const Budget& budget) const override;

  /// Steps the earlier world `from` to this generation. The result is computed once, and shared by
  /// all readers.
  Board recompute(const World& from, const Budget& budget) const;

  struct Recomputed {
    std::mutex mutex;  ///< Guards `board`, and is held while the board is computed.
    std::optional<Board> board;
  };

  std::shared_ptr<Accelerator> accelerator;
  Accelerator::LeasePtr lease;
  GpuArea gpu_area;
  Board snapshot;  ///< The whole board, as it was when the area was chosen.
  /// The CPU's regions, and the rims of the GPU area. Before the first round it equals `snapshot`.
  Board host;
  uint64_t rim_population = 0;      ///< The live cells that are in both `host` and `survey`.
  std::optional<gpu::Field> field;  ///< Empty until the first round uploads the cells.
  GpuArea::Survey survey;
  double time_since_snapshot = 0;  ///< Estimated seconds of stepping on the device.
  std::shared_ptr<Recomputed> recomputed = std::make_shared<Recomputed>();
};

/// The cells of a world that the device has lost, while they are replayed from the snapshot.
/// Clients go on seeing the lost generation until the replay reaches it.
struct LostGpuCells final : CellStorage {
  LostGpuCells(World lost, World progress) : lost(std::move(lost)), progress(std::move(progress)) {}

  Count population() const override { return lost.population(); }
  Bounds bounds() const override { return lost.bounds(); }
  size_t bytes() const override { return lost.bytes() + progress.bytes(); }
  std::string_view device() const override { return progress.device(); }
  Board flat(const Box& area, const Budget& budget) const override;

  World lost;      ///< A `GpuCells` world without its field. It gives the population and bounds.
  World progress;  ///< How far the replay has got.
};

}  // namespace lifed
