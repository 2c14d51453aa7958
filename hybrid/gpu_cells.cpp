#include "hybrid/gpu_cells.hpp"

#include <future>

#include "hybrid/hybrid_engine.hpp"

namespace lifed {

Resident::Resident(std::shared_ptr<Accelerator> accelerator, Accelerator::LeasePtr lease,
                   Territory territory, const Board& board)
    : accelerator(std::move(accelerator)),
      lease(std::move(lease)),
      territory(std::move(territory)),
      snapshot(board),
      host(board) {}

Board Resident::recompute(const World& from, const Budget& budget) const {
  const std::scoped_lock lock(recomputed->mutex);
  if (!recomputed->board) {
    const EnginePtr engine = make_hybrid_engine(1, accelerator);
    recomputed->board =
        advance(*engine, from, host.generation() - from.generation(), budget).flat(budget);
  }
  return *recomputed->board;
}

Board Resident::flat(const Box& area, const Budget& budget) const {
  if (!field) return host;
  auto promise = std::make_shared<std::promise<Board>>();
  std::future<Board> downloaded = promise->get_future();
  lease->post([this, area, promise = std::move(promise)](gpu::Device& device) {
    Board board = host;
    territory.download(device, *field, area, board);
    promise->set_value(std::move(board));
  });
  try {
    return downloaded.get();
  } catch (const std::future_error&) {
    return recompute(snapshot, budget);
  }
}

Board CatchingUp::flat(const Box& /*area*/, const Budget& budget) const {
  return lost.as<Resident>()->recompute(progress, budget);
}

}  // namespace lifed
