#pragma once

#include <atomic>
#include <caf/resumable.hpp>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "life/base/idle_spin.hpp"

namespace lifed::otp {

/// The actors that are ready to run, and the threads that wait for them.
///
/// An actor that something outside the actors has woken, such as a client's request, is *urgent*.
/// Urgent actors and others are taken in turn, so a request does not wait behind the many slices of
/// a large round.
///
/// *Spare* threads take an actor only when none has been taken for a few milliseconds, which means
/// that every regular thread is held up by work that cannot be sliced.
class ReadyQueue {
 public:
  using Actor = caf::resumable*;

  bool empty() const { return size_.load(std::memory_order_relaxed) == 0; }

  void push(Actor actor, bool urgent);
  /// Puts `actor` at the back, and takes the next one.
  Actor rotate(Actor actor);
  /// Waits for an actor, on a regular thread.
  Actor pop();
  /// Waits for an actor, on a spare thread.
  Actor pop_if_held_up();
  /// Makes spare threads take actors at once, so that they can be stopped.
  void release_spares();
  std::deque<Actor> drain();

 private:
  using Lock = std::unique_lock<std::mutex>;

  Lock acquire();
  Actor take();

  IdleSpin spin_;
  std::mutex mutex_;  ///< Guards all the members below, except for reads of `size_`.
  std::condition_variable ready_;
  std::condition_variable crowded_;  ///< Spare threads wait here.
  std::deque<Actor> urgent_;
  std::deque<Actor> others_;
  std::atomic<size_t> size_ = 0;
  uint64_t taken_ = 0;
  bool took_urgent_ = false;
  size_t looking_ = 0;    ///< Regular threads that are spinning in `pop`, and so need no waking.
  size_t sleeping_ = 0;   ///< Regular threads that are asleep in `pop`.
  bool watched_ = false;  ///< A spare thread is watching the queue, or has been woken to.
  bool wants_watcher_ = false;
  bool spares_released_ = false;
};

}  // namespace lifed::otp
