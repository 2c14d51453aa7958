#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <vector>

#include "actors/commit.hpp"

namespace lifed {

/// What all universes share.
struct Commons {
  /// Hears of every commit, in order for each universe, on the thread that made it.
  using Listener = std::function<void(const std::string& universe, const CommitPtr&)>;

  size_t memory = 0;
  Listener on_commit;
  std::atomic<size_t> board_bytes = 0;
  std::atomic<uint64_t> serial = 0;

  /// How large one board may be, given that it now takes `own_bytes`. A board is held twice while
  /// it steps, so all boards together get half of the memory.
  size_t allowance(size_t own_bytes) const;
};

/// The part of a universe that no crash touches: its last commit, and the jobs that its actor has
/// not yet taken. Any thread may use it.
class Ledger {
 public:
  /// An actor's right to take jobs and to commit. It lapses when a successor claims the ledger, so
  /// an actor that outlives its crashed supervisor by a moment can do no harm.
  using Claim = uint64_t;

  Ledger(std::string name, Commit first, std::shared_ptr<Commons> commons);

  const std::string& name() const { return name_; }
  CommitPtr last() const;
  /// The most memory that the board may take.
  size_t allowance() const;

  /// The same, for a long edit. What it uses counts against other universes for as long as the
  /// budget lasts, and it is refused once `stop` is set.
  Budget budget(std::shared_ptr<const std::atomic<bool>> stop) const;

  /// Counts the pauses that have been submitted, for work that no actor does.
  uint64_t pauses() const { return pauses_; }

  /// A job submitted while the actor is being restarted waits for the new one.
  void submit(Request request, Done done);

  /// `wake` is called when a job arrives and none was waiting.
  Claim claim(std::function<void()> wake);
  void release(Claim claim);
  std::vector<Job> take(Claim claim);
  /// Returns null, and changes nothing, if the claim has lapsed.
  CommitPtr commit(Claim claim, Commit next);

  /// Refuses all jobs from now on, and frees the board.
  void close(const Refusal& why);
  /// Why an actor's unfinished jobs end: the ledger has closed, or else the actor has crashed.
  Refusal why_interrupted() const;

 private:
  /// Returns the commit replaced, for the caller to drop outside the lock.
  CommitPtr install(Commit next);

  const std::string name_;
  const std::shared_ptr<Commons> commons_;
  mutable std::mutex mutex_;
  CommitPtr last_;
  std::vector<Job> jobs_;
  std::atomic<uint64_t> pauses_ = 0;
  Claim claim_ = 0;
  std::function<void()> wake_;
  std::optional<Refusal> closed_;
};

using LedgerPtr = std::shared_ptr<Ledger>;

}  // namespace lifed
