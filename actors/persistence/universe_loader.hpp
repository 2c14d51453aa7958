#pragma once

#include <boost/asio/thread_pool.hpp>

#include "actors/persistence/stored_universe.hpp"

namespace lifed {

/// Brings universes back from their checkpoints and journals, on threads of its own.
class UniverseLoader {
 public:
  /// Why a universe is being loaded. At the start, the others may be half way through their
  /// replays.
  enum class Occasion { start, undrop };

  /// Work under way is abandoned once `stopping` is set.
  UniverseLoader(StoreContext context, std::shared_ptr<const std::atomic<bool>> stopping)
      : context_(std::move(context)), stopping_(std::move(stopping)) {}

  /// Takes a loading universe to its stored head, and finishes its loading.
  void recover(const UniversePtr& universe, Occasion occasion = Occasion::start);
  /// Takes a loading universe to a past moment of `source`. `arrived` runs on the loader's thread.
  void replay_past(const UniversePtr& universe, const UniversePtr& source, When when,
                   Finished arrived);

  void join() { threads_.join(); }

 private:
  void load(const UniversePtr& universe, Occasion occasion);

  StoreContext context_;
  std::shared_ptr<const std::atomic<bool>> stopping_;
  std::mutex replaying_alone_;  ///< Held by the one replay that may take all memory.
  std::atomic<size_t> recovered_bytes_ = 0;
  boost::asio::thread_pool threads_{4};
};

}  // namespace lifed
