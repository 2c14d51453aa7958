#pragma once

#include "universe/context.hpp"
#include "universe/load_gate.hpp"
#include "universe/storage.hpp"

namespace lifed {

/// The part of a universe that outlives any crash: its last commit, and the requests that wait for
/// its driver. Any thread may use it. It runs no request's callback, wake function or commit
/// listener while it holds its lock.
class UniverseState : public std::enable_shared_from_this<UniverseState> {
 public:
  /// A driver's right to take requests and to commit. It lapses when a successor claims the
  /// universe, so an actor that outlives its crashed supervisor by a moment can do no harm.
  using Claim = uint64_t;

  /// What a driver needs to catch up with changes that it did not commit itself.
  struct StateUpdate {
    CommitPtr last;          ///< Null if the claim has lapsed, or the universe is closed.
    bool writing = false;    ///< An edit is being stored, and nothing else may be committed.
    Transaction holder = 0;  ///< The transaction that holds the universe, if one does.
    std::vector<PendingReply> replies{};  ///< Replies to finished edits, for the driver to send.
  };

  /// With a journal, the universe is loading until `finish_loading`.
  UniverseState(std::string name, Commit first, std::shared_ptr<SharedContext> context,
                std::shared_ptr<Journal> journal);

  const std::string& name() const { return name_; }
  SharedContext& context() const { return *context_; }
  /// Returns null if the host stores nothing.
  Journal* journal() const { return journal_.get(); }
  CommitPtr last() const;

  // Loading. While a universe is loading, only the storage may read it or give it requests.

  bool is_loading() const { return gate_.is_loading(); }
  void when_loaded(std::function<void()> ready) { gate_.when_loaded(std::move(ready)); }
  /// Ends the loading, and runs the `when_loaded` callbacks. A failure closes the universe.
  void finish_loading(const std::optional<Refusal>& failure);
  /// The reason why the universe could not be loaded, if it could not.
  std::optional<Refusal> failure() const;
  /// Whether the universe has been loaded, and its changes go to a journal.
  bool is_stored() const { return journal_ && !is_loading() && !failed_; }

  // For clients.

  /// Queues a request for the driver. If the driver is being restarted, the request waits for the
  /// new one.
  /// A `Pause` also cancels the universe's analyses and slow edits.
  void submit(Request request, Done done, Transaction transaction = 0);
  /// Ends a `Hold`, and lets the requests that it kept waiting go on.
  void end_hold(Transaction transaction);
  /// Makes the driver check whether it has anything to do.
  void wake() const;
  /// Refuses all waiting and future requests with `why`, cancels the universe's jobs, and replaces
  /// the cells with a blank board. Returns the last commit from before the call.
  CommitPtr close(const Refusal& why);

  // For the driver.

  /// Gives the caller the claim, and makes any earlier claim lapse. `wake` is called when there is
  /// news, or when a request arrives and none was waiting.
  Claim claim(std::function<void()> wake);
  /// Forgets the wake function, unless the claim has lapsed.
  void release(Claim claim);
  std::vector<Submission> take_submissions(Claim claim);
  StateUpdate take_update(Claim claim);
  /// Makes `next` the last commit, and returns it. Returns null, and changes nothing, if the claim
  /// has lapsed or the universe is closed.
  CommitPtr commit(Claim claim, Commit next);
  /// The refusal for a driver's unfinished requests: the reason why the universe was closed, or
  /// else that the driver was restarted.
  Refusal why_interrupted() const;

  // For edit_pipeline.cpp, which commits an edit even if its driver has crashed meanwhile.

  /// Marks an edit as being stored, so that drivers hold back their commits until `end_write`.
  /// Returns false if the claim has lapsed or the universe is closed.
  bool begin_write(Claim claim);
  /// Commits a stored edit, with no claim. Returns null, and changes nothing, if the universe is
  /// closed.
  CommitPtr commit_written(Commit next);
  /// Leaves the replies for `take_update`, or sends them at once if the universe is closed.
  void end_write(std::vector<PendingReply> replies);

  /// While this is set, the universe's allowance ignores the other universes. A replay may need
  /// that, since the universe may have had all of the memory when it first ran.
  std::atomic<bool> may_take_all_memory = false;

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// Makes `next` the last commit, releases the lock, and tells the listener.
  CommitPtr install(Commit next, Lock lock);
  void stop_for_pause();
  /// Queues a request for the driver, or holds it back. The caller holds the lock.
  void enqueue(Submission submission);

  const std::string name_;
  const std::shared_ptr<SharedContext> context_;
  const std::shared_ptr<Journal> journal_;
  LoadGate gate_;
  std::atomic<bool> failed_ = false;

  mutable std::mutex mutex_;  ///< Guards all of the members below it.
  CommitPtr last_;
  std::optional<Refusal> closed_;  ///< Why the universe was closed, if it has been.
  Claim claim_ = 0;
  std::function<void()> wake_;
  std::vector<Submission> submissions_;
  Transaction holder_ = 0;
  std::vector<Submission> held_back_;  ///< Requests that wait for the end of the hold.
  Claim writer_ = 0;  ///< The claim of the driver whose edit is being written, or 0.
  std::vector<PendingReply> replies_;
};

}  // namespace lifed
