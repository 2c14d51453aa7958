#pragma once

#include <functional>
#include <mutex>

#include "cluster/worker_protocol.hpp"
#include "life/base/budget.hpp"

namespace lifed::cluster {

/// The worker's side of the protocol: holds shards by number, and carries out the daemon's orders
/// on them. Any thread may use it.
class ShardStore {
 public:
  /// Callbacks into the worker's own actors, for the orders that need them.
  struct Actors {
    std::function<Board(const Board& board, const Count& generations)> step;
    std::function<std::string()> list;
    std::function<void(const std::string& path)> crash;
  };

  ShardStore(size_t memory, Actors actors) : memory_(memory), actors_(std::move(actors)) {}

  /// The most memory that one shard may take. A shard is held twice while it steps, and a third
  /// time for a checkpoint.
  size_t room() const { return memory_ / 3; }
  bool empty() const;

  /// Carries out an encoded order, and returns the encoded answer, which may be a refusal.
  std::string carry_out(std::string order);

 private:
  void carry_out(Reader& in, Writer& out);
  Board step(Board shard, Reader& in) const;
  Board find(uint64_t number) const;
  void keep(uint64_t number, Board shard);
  void release(uint64_t number);

  size_t memory_;
  Actors actors_;
  mutable std::mutex mutex_;  ///< Guards `shards_` and `bytes_`.
  std::map<uint64_t, Board> shards_;
  size_t bytes_ = 0;
};

}  // namespace lifed::cluster
