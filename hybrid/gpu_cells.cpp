#include "hybrid/gpu_cells.hpp"

#include <future>

#include "hybrid/hybrid_engine.hpp"

namespace lifed {

GpuCells::GpuCells(std::shared_ptr<Accelerator> accelerator, Accelerator::LeasePtr lease,
                   GpuArea gpu_area, const Board& board)
    : accelerator(std::move(accelerator)),
      lease(std::move(lease)),
      gpu_area(std::move(gpu_area)),
      snapshot(board),
      host(board) {}

Board GpuCells::recompute(const World& from, const Budget& budget) const {
  const std::scoped_lock lock(recomputed->mutex);
  if (!recomputed->board) {
    const EnginePtr engine = make_hybrid_engine(1, accelerator);
    recomputed->board =
        advance(*engine, from, host.generation() - from.generation(), budget).flat(budget);
  }
  return *recomputed->board;
}

std::vector<Activity> GpuCells::activity(const Box& area) const {
  std::vector<Activity> all{{host.grid().cells_under(gpu_area.regions()), "gpu"}};
  all.append_range(activity_of(host, area, gpu_area.regions()));
  return all;
}

Board GpuCells::flat(const Box& area, const Budget& budget) const {
  if (!field) return host;
  auto promise = std::make_shared<std::promise<Board>>();
  std::future<Board> downloaded = promise->get_future();
  lease->post([this, area, promise = std::move(promise)](gpu::Device& device) {
    Board board = host;
    gpu_area.download(device, *field, area, board);
    promise->set_value(std::move(board));
  });
  try {
    return downloaded.get();
  } catch (const std::future_error&) {
    return recompute(snapshot, budget);
  }
}

Board LostGpuCells::flat(const Box& /*area*/, const Budget& budget) const {
  return lost.as<GpuCells>()->recompute(progress, budget);
}

}  // namespace lifed
