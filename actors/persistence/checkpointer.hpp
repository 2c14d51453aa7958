#pragma once

#include <boost/asio/thread_pool.hpp>

#include "actors/persistence/stored_universe.hpp"

namespace lifed {

/// Writes universes' cells to the store, on threads of its own.
class Checkpointer {
 public:
  /// Work under way is abandoned once `stopping` is set. The flag must outlive the checkpointer.
  Checkpointer(std::shared_ptr<StoreWriter> writer, const std::atomic<bool>& stopping)
      : writer_(std::move(writer)), budget_(until_shutdown(stopping)) {}

  /// Adds a new universe to the store, with its first checkpoint.
  void add(const UniversePtr& universe, Finished stored);
  /// Like `add`, but encodes the checkpoint on the calling thread, which may take long.
  void add_here(const UniversePtr& universe, const Finished& finished);

  /// Saves each universe's head, and starts the checkpoints that are due. It also trims the store's
  /// history, and retries a store that is failing.
  void upkeep(const std::vector<UniversePtr>& universes);

  void join() { threads_.join(); }
  /// At shutdown, writes a checkpoint if that would make the universe much quicker to load.
  void write_last(const UniversePtr& universe, const CommitPtr& last);

 private:
  void write(const UniversePtr& universe, CommitPtr commit, const Budget& budget);

  std::shared_ptr<StoreWriter> writer_;
  Budget budget_;
  std::atomic<size_t> trimmed_at_ = 0;  ///< The size of the store when it was last trimmed.
  boost::asio::thread_pool threads_{2};
};

}  // namespace lifed
