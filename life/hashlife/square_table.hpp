#pragma once

#include <atomic>
#include <boost/container/vector.hpp>

#include "life/hashlife/hash_index.hpp"
#include "life/hashlife/table_memory.hpp"
#include "life/quadtree/quadtree.hpp"

namespace lifed {

/// HashLife's table, which stores each distinct square once. hashlife.hpp explains the algorithm.
///
/// A square's id is an index into one of two arrays. Nodes of all levels share `nodes_`, and leaves
/// are in `leaves_`. The quarters and results of a node of level `kLowestNode` are leaves, and
/// those of any higher node are nodes. Id 0 is the empty square at every level. Each array has a
/// `HashIndex`, which finds an id from a square's contents.
///
///     hash of (level, quarters)                hash of the cells
///           |                                        |
///     node_index_  [ |tag,id| | |tag,id| ]     leaf_index_  [ | |tag,id| | ]
///                        |                                         |
///     nodes_[id], 32 bytes:                    leaves_[id * planes], 32 bytes for each plane:
///       nw  ne  sw  se                           16 x 16 bits, as a `HashLeaf`
///       level, short_power, last_used
///       result, short_result
///
///     the ids of either array:
///     0       1                                               taken             size
///     | empty | squares | A's free ids | squares | B's free ids | uninitialised |
///
/// Several threads may find and add squares at once, without locks:
///
/// - Each thread reserves a run of ids for itself (`FreeIds`), with one compare-and-swap.
/// - To add a square, a thread writes it at its next free id, and then publishes the id with a
///   compare-and-swap on an empty slot of the index. If another thread fills that slot first, the
///   loser takes its id back and goes on searching, so equal squares never get two ids.
/// - A published square's contents never change. Threads may race to store its result, but they
///   store the same id.
///
/// `grow`, `collect` and `forget` move or drop squares, so no other thread may be in the table
/// while they run.
class SquareTable {
 public:
  using Id = Quadtree::Id;
  using Quarters = Quadtree::Node;
  static constexpr Id kUnknown = ~Id{0};
  static constexpr int kLowestNode = Quadtree::kLeafLevel + 1;

  /// A square that is larger than a leaf. `quarters` and `level` are fixed once the node is
  /// published. Threads access the other fields through `std::atomic_ref`.
  struct alignas(32) Node {
    Quarters quarters;
    int16_t level;
    int16_t short_power;
    uint32_t last_used;  ///< The value of `now()` when a result was last asked for.
    /// The square's middle after 2^(`level` - 2) generations, or `kUnknown`.
    Id result;
    /// The middle after a short step of 2^`short_power` generations, or `kUnknown`.
    Id short_result;
  };

  /// The unused ids that one thread has reserved. `collect` and `forget` invalidate them.
  struct FreeIds {
    struct Run {
      Id next = 0;
      Id end = 0;
    };
    Run nodes;
    Run leaves;
    /// Set when the table was too full to add a square, and 0 was returned in its place.
    bool ran_out = false;
  };

  SquareTable(int planes, std::shared_ptr<TableMemory> memory);
  ~SquareTable();
  SquareTable(const SquareTable&) = delete;
  SquareTable& operator=(const SquareTable&) = delete;

  Node& node(Id id) { return nodes_[id]; }
  const HashLeaf* leaf(Id id) const { return &leaves_[size_t{id} * planes_]; }
  size_t memory_limit() const { return memory_->total; }

  /// The clock for `Node::last_used`, which advances as the table fills. It stands still while the
  /// table has room to double, because after each tick the threads write to every node that they
  /// use, and so evict shared nodes from each other's caches.
  uint32_t now() const {
    return ticks_ + (can_double_ ? 0 : nodes_taken_ * kTicksToFill / nodes_.size());
  }

  static uint64_t hash_of(int level, const Quarters& quarters) {
    const uint64_t mixed = mix(quarters[0] | uint64_t{quarters[1]} << 32,
                               (quarters[2] | uint64_t{quarters[3]} << 32) + level);
    return mixed * 0x94d049bb133111eb;
  }
  void prefetch_slot(uint64_t hash) const { node_index_.prefetch(hash); }
  void prefetch_node(uint64_t hash) { __builtin_prefetch(&nodes_[node_index_.guess(hash)]); }

  /// Returns the id of the node with these quarters, adding the node if it is new. If the table is
  /// full, it returns 0 and sets `free_ids.ran_out`.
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
  /// Like `join`, for a leaf. `planes` points to all of the leaf's bit planes.
  Id intern(const HashLeaf* planes, FreeIds& free_ids);

  /// Doubles the array that is full, nodes or leaves. Returns false if there is no memory for that.
  bool grow();
  /// Drops the squares that are neither part of `root` nor recently used. The rest get new ids, and
  /// `root` is updated. Returns false, and drops nothing, if that would free too little.
  bool collect(Id& root);
  /// Drops every square.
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
  bool can_double_ = false;  ///< Whether there is memory for the whole table to double again.
  std::shared_ptr<TableMemory> memory_;
  // The size of each array is the table's capacity. Entries that are reserved in a `FreeIds` but
  // not yet used are blank, and entries from `nodes_taken_` or `leaves_taken_` on are
  // uninitialised.
  boost::container::vector<Node> nodes_;
  boost::container::vector<HashLeaf> leaves_;
  HashIndex node_index_;
  HashIndex leaf_index_;
  alignas(64) std::atomic<size_t> nodes_taken_ = 0;
  std::atomic<size_t> leaves_taken_ = 0;
};

}  // namespace lifed
