#pragma once

#include <boost/asio/thread_pool.hpp>

#include "universe/state.hpp"

namespace lifed {

/// The store's long work, on threads of its own: checkpoints, and loading universes from them.
class Curator {
 public:
  explicit Curator(std::shared_ptr<StoreWriter> store_writer)
      : store_writer_(std::move(store_writer)) {}

  /// Why a universe is being loaded. At the start, the others may be half way through their
  /// replays.
  enum class Occasion { start, undrop };

  /// Brings a loading universe back as it was stored, and opens it.
  void recover(const UniversePtr& universe_state, Occasion occasion = Occasion::start);
  /// Adds a loading universe to the store, as it is now, or as `source` was.
  void file(const UniversePtr& universe_state, StoreWriter::Written filed);
  void file_past(const UniversePtr& universe_state, const UniversePtr& source, store::When when,
                 StoreWriter::Written filed);

  /// Notes how far each universe has got, and starts the checkpoints that are due.
  void upkeep(const std::vector<UniversePtr>& universe_states);

  /// Abandons the work under way. The ledgers have been closed.
  void stop();
  /// After that, stores a ledger's last commit so that it is quick to load.
  void put_away(const UniversePtr& universe_state, const CommitPtr& last);

 private:
  void load(UniverseState& universe_state, Occasion occasion);
  void add(const UniversePtr& universe_state, const StoreWriter::Written& filed);
  void checkpoint(const UniversePtr& universe_state, CommitPtr commit, const Budget& budget);
  /// For reading a board, and for building one. They run out when the curator stops.
  Budget reading() const { return until_shutdown(*stopping_); }
  Budget building(const UniverseState& universe_state) const {
    return universe_state.budget(stopping_);
  }

  std::shared_ptr<StoreWriter> store_writer_;
  std::shared_ptr<std::atomic<bool>> stopping_ = std::make_shared<std::atomic<bool>>(false);
  std::mutex replaying_alone_;
  std::atomic<size_t> recovered_bytes_ = 0;
  std::atomic<size_t> trimmed_at_ = 0;  ///< The size of the store.
  boost::asio::thread_pool loaders_{4};
  boost::asio::thread_pool writers_{2};
};

}  // namespace lifed
