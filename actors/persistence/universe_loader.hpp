#pragma once

#include <boost/asio/thread_pool.hpp>

#include "actors/persistence/stored_universe.hpp"
#include "universe/memory.hpp"

namespace lifed {

/// Brings universes back from their checkpoints and journals, on threads of its own.
class UniverseLoader {
 public:
  /// Why a universe is being loaded. It decides how memory is checked: at startup, the other
  /// universes may be part of the way through their own replays.
  enum class Occasion { start, undrop };

  /// Work under way is abandoned once `stopping` is set.
  UniverseLoader(StoreContext context, std::shared_ptr<const std::atomic<bool>> stopping)
      : context_(std::move(context)), stopping_(std::move(stopping)) {}

  /// Replays a loading universe to its stored head in the background, and then finishes its
  /// loading.
  void recover(const UniversePtr& universe, Occasion occasion = Occasion::start);
  /// Replays a past moment of `source` into a loading universe, as a job. `arrived` runs on the
  /// job's thread.
  void replay_past(const UniversePtr& universe, const UniversePtr& source, When when,
                   const Finished& arrived);

  void join() { threads_.join(); }

 private:
  StopCheck stop_check(const UniversePtr& universe) const;
  void load(const UniversePtr& universe, Occasion occasion);

  StoreContext context_;
  std::shared_ptr<const std::atomic<bool>> stopping_;
  /// Guards no data. A replay holds it while its universe has `may_take_all_memory`, so that only
  /// one does at a time.
  std::mutex replaying_alone_;
  std::atomic<size_t> recovered_bytes_ = 0;  ///< The total size of the universes loaded at startup.
  /// A few threads, since thousands of universes may have to be loaded at once.
  boost::asio::thread_pool threads_{4};
};

}  // namespace lifed
