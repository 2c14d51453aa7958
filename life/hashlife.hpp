#pragma once

#include <atomic>

#include "life/hash_index.hpp"
#include "life/leaf_kernel.hpp"
#include "life/quadtree.hpp"

namespace lifed {

/// The memory that the tables of all universes may take together.
struct TableMemory {
  explicit TableMemory(size_t total = std::numeric_limits<size_t>::max()) : total(total) {}

  const size_t total;
  std::atomic<size_t> used = 0;
};

/// Gosper's algorithm. The middle half of a square 2^k wide is decided for 2^(k-2) generations by
/// that square alone. Equal squares are stored once, and each remembers that *result*.
///
/// It is a cache: a pattern comes in and goes out as an immutable `Quadtree`. A step can stop
/// anywhere, since to begin it again is only to look up the results that it has so far.
class HashLife {
 public:
  HashLife(Rule rule, std::shared_ptr<TableMemory> memory);
  ~HashLife();
  HashLife(const HashLife&) = delete;
  HashLife& operator=(const HashLife&) = delete;

  const Rule& rule() const { return rule_; }

  /// The generations since the pattern was loaded.
  Count generations_gone() const { return generation_ - loaded_at_; }

  // `load` and `step` throw a `limit` refusal if the pattern alone outgrows the memory.
  void load(const QuadtreePtr& tree);
  QuadtreePtr save();

  enum class Progress {
    done,
    unfinished,
    collected,  ///< Memory was too full, and all but the pattern has been forgotten.
  };
  /// Works for about a millisecond at advancing by 2^`power` generations.
  Progress step(int power);

 private:
  using Id = Quadtree::Id;
  using Quarters = Quadtree::Node;
  static constexpr Id kUnknown = ~Id{0};

  struct alignas(32) Node {
    Quarters quarters;
    int16_t level;
    int16_t short_power = 0;
    uint32_t last_used = 0;  ///< The slice.
    Id result = kUnknown;
    Id short_result =
        kUnknown;  ///< After 2^`short_power` generations, which is less than it could go.
  };

  static uint32_t hash_of(int level, const Quarters& quarters);
  Id join(int level, const Quarters& quarters, uint32_t hash);
  Id join(int level, const Quarters& quarters) {
    return join(level, quarters, hash_of(level, quarters));
  }
  Id intern(const HashLeaf* planes);
  Id step_leaves(const Quarters& leaves, int generations);
  Id middle(int level, const Quarters& quarters);
  Id result(Id id, int power);
  Id compute(const Node& node, int power);
  template <size_t kCount>
  std::array<Id, kCount> results(int level, const std::array<Quarters, kCount>& squares, int power);

  void crop();
  void expand();
  bool try_load(const Quadtree::Squares& squares);
  bool grow();
  /// Drops the squares that have not been used lately. Returns false if that frees too little.
  bool collect();
  void mark(std::vector<Id>& nodes, std::vector<Id>& leaves) const;
  void forget();
  size_t bytes_for(size_t nodes, size_t leaves) const;

  Rule rule_;
  int planes_;
  LeafKernel kernel_ = leaf_kernel();
  std::shared_ptr<TableMemory> memory_;

  std::vector<Node> nodes_;
  std::vector<HashLeaf> leaves_;
  HashIndex node_index_;
  HashIndex leaf_index_;
  size_t node_room_ = 0;
  size_t leaf_room_ = 0;

  Id root_ = 0;
  int level_ = 0;
  Count generation_;
  Count loaded_at_;
  QuadtreePtr saved_;  ///< The same as the root, if it is not null.

  uint32_t slice_ = 0;
  int collections_in_step_ = 0;
  int work_left_ = 0;
  bool stopped_ = false;  ///< Out of work or of room. Numbers mean nothing from then on.
};

}  // namespace lifed
