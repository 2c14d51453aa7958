#pragma once

#include <atomic>
#include <future>
#include <mutex>

#include "cluster/worker_protocol.hpp"
#include "life/base/refusal.hpp"

namespace lifed::cluster {

/// Thrown by any operation that needs a worker that has been lost.
struct WorkerLost : Refusal {
  WorkerLost() : Refusal(Code::restarted, "a worker was lost") {}
};

/// The daemon's connection to one worker machine, from its joining until it is lost. A machine that
/// joins again is a new `Worker`, with no shards. Any thread may use it.
class Worker {
 public:
  /// Passes an order to the network. The answer comes back to `on_answer` with the same number.
  using Send = std::function<void(uint64_t number, std::string order)>;
  /// Receives the answer to an order, or `nullopt` if the worker is lost first.
  using Answered = std::function<void(std::optional<std::string>)>;

  Worker(std::string name, int threads, size_t room, Send send)
      : name(std::move(name)), threads(threads), room(room), send_(std::move(send)) {}

  /// Sends an order. If `answered` is empty, the order gets the number 0 and no answer comes.
  void ask(std::string order, Answered answered);
  void on_answer(uint64_t number, std::string answer);
  /// Marks the worker as lost, and fails every order that awaits an answer.
  void lose();
  bool lost() const { return lost_; }

  const std::string name;
  const int threads;
  const size_t room;                  ///< The most bytes that its shards may take.
  std::atomic<bool> leaving = false;  ///< Set once it is to be given no more shards.

 private:
  /// Guards `send_`, `waiting_` and `orders_`. `lost_` is set under it too, so that no order starts
  /// to wait after the worker is lost.
  std::mutex mutex_;
  Send send_;
  std::map<uint64_t, Answered> waiting_;
  uint64_t orders_ = 0;
  std::atomic<bool> lost_ = false;
};
using WorkerPtr = std::shared_ptr<Worker>;

/// Owns one shard in a worker's `ShardStore`. The destructor tells the worker to release the shard.
struct ShardHandle {
  explicit ShardHandle(WorkerPtr worker);
  ~ShardHandle();
  ShardHandle(const ShardHandle&) = delete;
  ShardHandle& operator=(const ShardHandle&) = delete;

  const WorkerPtr worker;
  const uint64_t number;
};
using ShardHandlePtr = std::shared_ptr<const ShardHandle>;

/// An order that has been sent to a worker, and its future answer.
class WorkerRequest {
 public:
  /// Sends the order. `from` is the shard to start from, and may be null. `ready` is called, on any
  /// thread, once `answer` would not block.
  WorkerRequest(const WorkerPtr& worker, Order order, const ShardHandlePtr& from,
                const Writer& details, std::function<void()> ready = {});

  bool done() const;
  /// Waits for the answer, which can be taken once. Throws the worker's refusal, or `WorkerLost`.
  Reader answer();
  /// Waits as `answer` does, and returns the shard that the order made.
  ShardHandlePtr finish();
  const ShardHandlePtr& made() const { return made_; }

 private:
  std::string worker_name_;
  ShardHandlePtr made_;
  std::future<std::optional<std::string>> answer_;
};

}  // namespace lifed::cluster
