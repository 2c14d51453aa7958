#pragma once

#include "universe/context.hpp"
#include "universe/load_gate.hpp"
#include "universe/storage.hpp"

namespace lifed {

/// The part of a universe that outlives any crash: its last commit, and the jobs that wait for its
/// driver. Any thread may use it. It calls nothing of its users' while it holds its lock.
class UniverseState : public std::enable_shared_from_this<UniverseState> {
 public:
  /// A driver's right to take jobs and to commit. It lapses when a successor claims the universe,
  /// so an actor that outlives its crashed supervisor by a moment can do no harm.
  using Claim = uint64_t;

  /// What has happened to the universe without its driver.
  struct News {
    CommitPtr last;        ///< Null if the claim has lapsed, or the universe is closed.
    bool writing = false;  ///< An edit is being stored, and nothing else may be committed.
    std::vector<PendingReply> replies{};
  };

  /// With a journal, the universe is loading until `finish_loading`.
  UniverseState(std::string name, Commit first, std::shared_ptr<SharedContext> context,
                std::shared_ptr<Journal> journal);

  const std::string& name() const { return name_; }
  SharedContext& context() const { return *context_; }
  /// Null if nothing is stored.
  Journal* journal() const { return journal_.get(); }
  CommitPtr last() const;

  // Loading. Meanwhile only the storage may read the universe, or give it jobs.

  bool is_loading() const { return gate_.is_loading(); }
  void when_loaded(std::function<void()> ready) { gate_.when_loaded(std::move(ready)); }
  /// After a failure, the universe is closed.
  void finish_loading(const std::optional<Refusal>& failure);
  /// Why it could not be loaded.
  std::optional<Refusal> failure() const;
  /// Whether it has been loaded, and its changes go to the journal.
  bool is_stored() const { return journal_ && !is_loading() && !failed_; }

  // For clients.

  /// A job that is submitted while the driver is being restarted waits for the new one.
  void submit(Request request, Done done);
  /// Counts the pauses that have been submitted, so that work outside the driver can stop too.
  uint64_t pauses() const { return pauses_; }
  /// Has the driver look whether there is anything to do.
  void wake() const;
  /// Refuses all jobs from now on, and frees the cells. Returns what was the last commit.
  CommitPtr close(const Refusal& why);

  // For the driver.

  /// `wake` is called when there is news, or when a job arrives and none was waiting.
  Claim claim(std::function<void()> wake);
  void release(Claim claim);
  std::vector<Job> take_jobs(Claim claim);
  News take_news(Claim claim);
  /// Returns null, and changes nothing, if the claim has lapsed.
  CommitPtr commit(Claim claim, Commit next);
  /// Why a driver's unfinished jobs end: the universe has closed, or else the driver has crashed.
  Refusal why_interrupted() const;

  // For edit_pipeline.cpp, which commits an edit even if its driver has crashed meanwhile.

  /// Returns false if the claim has lapsed. Otherwise no driver commits until `end_write`.
  bool begin_write(Claim claim);
  /// Returns null, and changes nothing, if the universe is closed.
  CommitPtr commit_written(Commit next);
  /// The replies become news for the driver, or are sent now if the universe is closed.
  void end_write(std::vector<PendingReply> replies);

  /// Set while its replay may take all the memory that boards have, as it could the first time.
  std::atomic<bool> may_take_all_memory = false;

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// Makes `next` the last commit, releases the lock, and tells the listener.
  CommitPtr install(Commit next, Lock lock);

  const std::string name_;
  const std::shared_ptr<SharedContext> context_;
  const std::shared_ptr<Journal> journal_;
  LoadGate gate_;
  std::atomic<bool> failed_ = false;
  std::atomic<uint64_t> pauses_ = 0;

  mutable std::mutex mutex_;  ///< Guards all of the members below.
  CommitPtr last_;
  std::optional<Refusal> closed_;
  Claim claim_ = 0;
  std::function<void()> wake_;
  std::vector<Job> jobs_;
  bool writing_ = false;
  std::vector<PendingReply> replies_;
};

}  // namespace lifed
