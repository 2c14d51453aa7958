#pragma once

#include "universe/state.hpp"

namespace lifed {

/// Keeps other clients' changes from coming between the commands of one `exec`.
///
/// A transaction that only reads keeps to the first commit that it sees of each universe, and waits
/// for nothing. One that writes *holds* the universe, so that others' edits and ticks wait for it.
/// It holds one universe at a time, so two transactions never wait for each other.
class Isolation {
 public:
  enum class Kind { none, snapshot, hold };

  Isolation() = default;
  ~Isolation() { release(); }
  Isolation(const Isolation&) = delete;
  Isolation& operator=(const Isolation&) = delete;

  void begin(Kind kind) { kind_ = kind; }
  void end() {
    kind_ = Kind::none;
    snapshots_.clear();
    release();
  }

  bool needs_hold_on(const UniversePtr& universe) const {
    return kind_ == Kind::hold && universe != held_;
  }
  /// Lets go of any other universe, and calls `held`, on any thread, once this one is held.
  void hold(const UniversePtr& universe, std::function<void()> held) {
    release();
    held_ = universe;
    transaction_ = ++universe->context().transactions;
    universe->submit(Hold{}, [held = std::move(held)](const Outcome&) { held(); }, transaction_);
  }
  /// Lets other clients in. It must not be called while `hold` is still waiting.
  void release() {
    if (held_) std::exchange(held_, nullptr)->end_hold(std::exchange(transaction_, 0));
  }

  Transaction transaction() const { return transaction_; }
  CommitPtr commit_to_read(const UniversePtr& universe) {
    if (kind_ != Kind::snapshot) return universe->last();
    return snapshots_.try_emplace(universe, universe->last()).first->second;
  }

 private:
  Kind kind_ = Kind::none;
  std::map<UniversePtr, CommitPtr> snapshots_;
  UniversePtr held_;
  Transaction transaction_ = 0;
};

}  // namespace lifed
