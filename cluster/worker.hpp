#pragma once

#include <atomic>
#include <future>
#include <mutex>

#include "cluster/worker_protocol.hpp"
#include "life/base/refusal.hpp"

namespace lifed::cluster {

/// Thrown by whatever needed a worker that has gone.
struct WorkerLost : Refusal {
  WorkerLost() : Refusal(Code::restarted, "a worker was lost") {}
};

/// Another machine, as the daemon sees it, from one joining until it is lost. One that comes back
/// is a new one, with no shards. Any thread may use it.
class Worker {
 public:
  using Send = std::function<void(uint64_t number, std::string order)>;
  /// Gets nothing if the worker is lost.
  using Answered = std::function<void(std::optional<std::string>)>;

  Worker(std::string name, int threads, size_t room, Send send)
      : name(std::move(name)), threads(threads), room(room), send_(std::move(send)) {}

  /// Without `answered`, the order's number is 0 and no answer comes.
  void ask(std::string order, Answered answered);
  void on_answer(uint64_t number, std::string answer);
  void lose();
  bool lost() const { return lost_; }

  const std::string name;
  const int threads;
  const size_t room;
  std::atomic<bool> leaving = false;

 private:
  std::mutex mutex_;
  Send send_;
  std::map<uint64_t, Answered> waiting_;
  uint64_t orders_ = 0;
  std::atomic<bool> lost_ = false;
};
using WorkerPtr = std::shared_ptr<Worker>;

/// A shard on a worker's shelf, which stays there for as long as this does.
struct ShardHandle {
  explicit ShardHandle(WorkerPtr worker);
  ~ShardHandle();
  ShardHandle(const ShardHandle&) = delete;
  ShardHandle& operator=(const ShardHandle&) = delete;

  const WorkerPtr worker;
  const uint64_t number;
};
using ShardHandlePtr = std::shared_ptr<const ShardHandle>;

/// An order that has been sent.
class WorkerRequest {
 public:
  /// `from` may be null. `ready` is called, on any thread, once `answer` would not block.
  WorkerRequest(const WorkerPtr& worker, Order order, const ShardHandlePtr& from,
                const Writer& details, std::function<void()> ready = {});

  bool done() const;
  /// Blocks. Throws the worker's refusal, or `WorkerLost`.
  Reader answer();
  /// Blocks in the same way, and returns the shard that the order made.
  ShardHandlePtr finish();
  const ShardHandlePtr& made() const { return made_; }

 private:
  std::string worker_name_;
  ShardHandlePtr made_;
  std::future<std::optional<std::string>> answer_;
};

}  // namespace lifed::cluster
