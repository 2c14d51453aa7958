#pragma once

#include "hybrid/accelerator.hpp"
#include "hybrid/gpu_area.hpp"
#include "life/board/world.hpp"

namespace lifed {

/// Cells of which a territory is in device memory.
///
/// If those are lost, they follow from `snapshot` by stepping: an edit brings them home, so nothing
/// else can have happened since.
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

  /// Steps to this generation again from an earlier one, once for all readers.
  Board recompute(const World& from, const Budget& budget) const;

  struct Recomputed {
    std::mutex mutex;
    std::optional<Board> board;
  };

  std::shared_ptr<Accelerator> accelerator;
  Accelerator::LeasePtr lease;
  GpuArea gpu_area;
  Board snapshot;
  /// The CPU's regions, and the territory's rims. Before the first round, the whole snapshot.
  Board host;
  uint64_t rim_population = 0;
  std::optional<gpu::Field> field;
  GpuArea::Survey survey;
  double time_since_snapshot = 0;
  std::shared_ptr<Recomputed> recomputed = std::make_shared<Recomputed>();
};

/// Cells that the device has lost. Clients go on seeing their generation while it is stepped to
/// again.
struct LostGpuCells final : CellStorage {
  LostGpuCells(World lost, World progress) : lost(std::move(lost)), progress(std::move(progress)) {}

  Count population() const override { return lost.population(); }
  Bounds bounds() const override { return lost.bounds(); }
  size_t bytes() const override { return lost.bytes() + progress.bytes(); }
  std::string_view device() const override { return progress.device(); }
  Board flat(const Box& area, const Budget& budget) const override;

  World lost;
  World progress;
};

}  // namespace lifed
