#pragma once

#include "life/hashlife/square_table.hpp"

namespace lifed {

/// Gosper's algorithm. The middle half of a square 2^k wide is decided for 2^(k-2) generations by
/// that square alone. Equal squares are stored once, and each remembers that *result*.
///
/// It is a cache: a pattern comes in and goes out as an immutable `Quadtree`. A step can stop
/// anywhere, since to begin it again is only to look up the results that it has so far. For the
/// same reason a second thread can help: it works at the same step from the other end, and each
/// finds the other's results.
class HashLife {
 public:
  HashLife(Rule rule, std::shared_ptr<TableMemory> memory);

  const Rule& rule() const { return rule_; }

  // `load` and `step` throw a `limit` refusal if the pattern alone outgrows the memory.
  /// Returns false if the tree is what it last saved.
  bool load(const QuadtreePtr& tree);
  QuadtreePtr save();

  enum class Progress {
    done,
    unfinished,
    collected,  ///< Memory was too full, and all but the pattern has been forgotten.
  };
  /// Works for about a millisecond at advancing by 2^`power` generations.
  Progress step(int power);

  /// Works for as long at the step that is unfinished. Returns false if there is no more to do for
  /// now. It alone may be called while another thread is in any other function.
  bool help();

 private:
  using Id = Quadtree::Id;
  class Walk;

  /// The pattern with room around it, and how far it is to go.
  struct Goal {
    Id root = 0;
    int level = 0;
    int power = 0;
  };

  Goal goal_for(int power);
  /// Returns once no thread is helping.
  void dismiss_help();
  bool make_room();
  void forget();
  bool try_load(const Quadtree::Squares& squares);

  SquareTable table_;
  Rule rule_;
  LeafKernel kernel_ = rule_.automaton().leaf_kernel();
  alignas(64) SquareTable::FreeIds free_ids_;  ///< Apart from all that a helper reads.

  Id root_ = 0;
  int level_ = 0;
  Count generation_;
  QuadtreePtr saved_;  ///< The same as the root, if it is not null.
  int collections_in_step_ = 0;

  alignas(64) Goal goal_;
  std::atomic<bool> help_wanted_ = false;  ///< `goal_` and the table's shape stay as they are.
  std::atomic<int> helpers_ = 0;
};

}  // namespace lifed
