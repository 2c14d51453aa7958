#pragma once

#include "universe/state.hpp"

// How `--memory` is shared among universes, jobs and clients.

namespace lifed {

/// The most memory that the universe's cells may take, given what the other universes use.
size_t allowance_of(const UniverseState& universe);

/// Memory that is counted against `--memory`, for as long as this object lives, and that is neither
/// a universe's board nor a HashLife table. One thread at a time may use it.
class WorkingMemory {
 public:
  explicit WorkingMemory(SharedContext& context) : context_(context) {}
  ~WorkingMemory() { set(0); }
  WorkingMemory(const WorkingMemory&) = delete;
  WorkingMemory& operator=(const WorkingMemory&) = delete;

  size_t bytes() const { return bytes_; }
  /// Counts memory that is already in use, whether or not there is room for it.
  void set(size_t bytes);
  /// Makes sure that at least `bytes` are counted, or throws a `limit` refusal if there is no room.
  void reserve(size_t bytes);

 private:
  SharedContext& context_;
  size_t bytes_ = 0;
};

/// Throws a refusal if the work that calls it should stop.
using StopCheck = std::function<void()>;

/// A budget of `allowance_of(*universe)` for a long edit. The memory that the edit uses counts
/// against other universes for as long as the budget lives.
Budget budget_for_edit(const UniversePtr& universe, const StopCheck& check_stop);

/// A budget for work that only reads a universe. The most that the work has used counts as working
/// memory for as long as the budget lives. `check_stop` may be null.
Budget budget_for_reading(SharedContext& context, const StopCheck& check_stop = {});

}  // namespace lifed
