#pragma once

#include "actors/persistence/checkpointer.hpp"
#include "actors/persistence/universe_loader.hpp"

namespace lifed {

/// The daemon's `Storage`. It ties together the store writer, the checkpointer and the loader.
class Persistence final : public Storage {
 public:
  explicit Persistence(StoreContext context) : context_(std::move(context)) {}

  std::shared_ptr<Journal> make_journal(const UniverseState* source) override;
  void add(const UniversePtr& universe, Finished stored) override;
  void add_from_past(const UniversePtr& universe, const UniversePtr& source, When when,
                     Finished stored) override;
  void drop(const UniversePtr& universe, bool forever, Answer<bool> dropped) override;
  void undrop(const UniversePtr& universe, const std::string& name, Finished found) override;
  void list_dropped(Answer<std::vector<DroppedUniverse>> listed) override;

  /// Returns the journal of a universe that is in the store already, for `recover` to load.
  std::shared_ptr<Journal> open_journal(store::Id id) const;
  void recover(const UniversePtr& universe) { loader_.recover(universe); }
  void upkeep(const std::vector<UniversePtr>& universes) { checkpointer_.upkeep(universes); }

  /// Closes the universes, saves their heads and any last checkpoints, and ends all writing.
  /// `stop_jobs` is called once the universes are closed, and must wait for all jobs to end.
  void stop(const std::vector<UniversePtr>& universes, const std::function<void()>& stop_jobs);

 private:
  StoreContext context_;
  std::shared_ptr<std::atomic<bool>> stopping_ = std::make_shared<std::atomic<bool>>(false);
  Checkpointer checkpointer_{context_.writer, *stopping_};
  UniverseLoader loader_{context_, stopping_};
};

}  // namespace lifed
