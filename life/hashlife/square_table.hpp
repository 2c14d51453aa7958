#pragma once

#include <atomic>
#include <boost/container/vector.hpp>

#include "life/hashlife/hash_index.hpp"
#include "life/hashlife/table_memory.hpp"
#include "life/quadtree/quadtree.hpp"

namespace lifed {

/// HashLife's squares, each stored once. Threads may find and add squares at the same time; to
/// grow, collect or forget, one must be alone.
class SquareTable {
 public:
  using Id = Quadtree::Id;
  using Quarters = Quadtree::Node;
  static constexpr Id kUnknown = ~Id{0};
  static constexpr int kLowestNode = Quadtree::kLeafLevel + 1;

  /// Only `quarters` and `level` are fixed. Threads share the rest through `std::atomic_ref`.
  struct alignas(32) Node {
    Quarters quarters;
    int16_t level;
    int16_t short_power;
    uint32_t last_used;  ///< By `now`.
    Id result;
    Id short_result;  ///< After 2^`short_power` generations, which is less than it could go.
  };

  /// Free numbers that one thread has taken. Collecting or forgetting makes them void.
  struct FreeIds {
    struct Run {
      Id next = 0;
      Id end = 0;
    };
    Run nodes;
    Run leaves;
    bool ran_out = false;  ///< The table is full, and a square came back as 0.
  };

  SquareTable(int planes, std::shared_ptr<TableMemory> memory);
  ~SquareTable();
  SquareTable(const SquareTable&) = delete;
  SquareTable& operator=(const SquareTable&) = delete;

  Node& node(Id id) { return nodes_[id]; }
  const HashLeaf* leaf(Id id) const { return &leaves_[size_t{id} * planes_]; }
  size_t memory_limit() const { return memory_->total; }

  /// A clock that ticks as the table fills, once a collection is in sight. Each tick has threads
  /// write to all the squares that they share, which then leave each other's caches.
  uint32_t now() const {
    return ticks_ + (roomy_ ? 0 : nodes_taken_ * kTicksToFill / nodes_.size());
  }

  static uint64_t hash_of(int level, const Quarters& quarters) {
    const uint64_t mixed = mix(quarters[0] | uint64_t{quarters[1]} << 32,
                               (quarters[2] | uint64_t{quarters[3]} << 32) + level);
    return mixed * 0x94d049bb133111eb;
  }
  void prefetch_slot(uint64_t hash) const { node_index_.prefetch(hash); }
  void prefetch_node(uint64_t hash) { __builtin_prefetch(&nodes_[node_index_.guess(hash)]); }

  [[gnu::always_inline]] Id join(int level, const Quarters& quarters, uint64_t hash,
                                 FreeIds& free_ids) {
    if ((quarters[0] | quarters[1] | quarters[2] | quarters[3]) == 0) return 0;
    const auto matches = [&](Id id) {
      const Node& node = nodes_[id];
      return node.quarters[0] == quarters[0] && node.quarters[1] == quarters[1] &&
             node.quarters[2] == quarters[2] && node.quarters[3] == quarters[3] &&
             node.level == level;
    };
    return node_index_.find_or_add(
        hash, matches,
        [&]() -> Id {
          if (free_ids.nodes.next == free_ids.nodes.end && !reserve_node_ids(free_ids)) return 0;
          nodes_[free_ids.nodes.next] = {quarters, static_cast<int16_t>(level), -1, 0, kUnknown,
                                         kUnknown};
          return free_ids.nodes.next++;
        },
        [&] { nodes_[--free_ids.nodes.next] = {}; });
  }
  Id join(int level, const Quarters& quarters, FreeIds& free_ids) {
    return join(level, quarters, hash_of(level, quarters), free_ids);
  }
  Id intern(const HashLeaf* planes, FreeIds& free_ids);

  /// Doubles whichever part is full, if there is memory for it.
  bool grow();
  /// Drops the squares that `root` does not use and that have not been used lately, and renumbers
  /// it. Returns false, and changes nothing, if that would free too little.
  bool collect(Id& root);
  void forget();

 private:
  static constexpr uint32_t kTicksToFill = 32;

  static uint64_t mix(uint64_t a, uint64_t b) {
    __extension__ using Product = unsigned __int128;
    const Product product = Product{a ^ 0x9e3779b97f4a7c15} * (b ^ 0xbf58476d1ce4e5b9);
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }

  uint64_t hash_of(const HashLeaf* planes) const;
  bool reserve_node_ids(FreeIds& free_ids);
  bool reserve_leaf_ids(FreeIds& free_ids);
  void index_nodes();
  void index_leaves();
  size_t leaf_room() const { return leaves_.size() / planes_; }
  size_t bytes_for(size_t nodes, size_t leaves) const;
  void mark(Id root, std::vector<Id>& nodes, std::vector<Id>& leaves) const;

  int planes_;
  uint32_t ticks_ = 0;
  bool roomy_ = false;  ///< There is memory for it to double.
  std::shared_ptr<TableMemory> memory_;
  // As long as there is room for. What is in some stock is blank, and what comes after is not
  // initialised.
  boost::container::vector<Node> nodes_;
  boost::container::vector<HashLeaf> leaves_;
  HashIndex node_index_;
  HashIndex leaf_index_;
  alignas(64) std::atomic<size_t> nodes_taken_ = 0;
  std::atomic<size_t> leaves_taken_ = 0;
};

}  // namespace lifed
