#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "life/quadtree.hpp"

namespace lifed {

/// Makes quadtrees from the leaves up. Equal squares get the same number.
class TreeBuilder {
 public:
  using Id = Quadtree::Id;
  using Node = Quadtree::Node;
  using Planes = boost::container::small_vector<Quadtree::Leaf, 1>;

  /// Any square; as a whole pattern, it is centred.
  struct Square {
    int level;
    Id id;
  };

  TreeBuilder(int planes, Budget budget);

  Id leaf(const Planes& planes);
  /// Throws a `limit` refusal past `limits::kTreeLevels`.
  Id node(int level, const Node& quarters);
  Square add(const Board& board);

  const Quadtree::Squares& squares() const { return squares_; }

  /// Only the squares that `root` uses. Its level is above the leaves'.
  QuadtreePtr finish(Square root, const Rule& rule, const Count& generation) const;

 private:
  struct Hash {
    using is_avalanching = void;  // NOLINT(readability-identifier-naming): Boost's name.
    size_t operator()(const Node& node) const;
    size_t operator()(const Planes& planes) const;
  };

  void charge(size_t bytes);

  Budget budget_;
  size_t bytes_ = 0;
  Quadtree::Squares squares_;
  boost::unordered_flat_map<Planes, Id, Hash> leaf_ids_;
  std::vector<boost::unordered_flat_map<Node, Id, Hash>> node_ids_;
};

/// A world's cells as a tree.
QuadtreePtr as_tree(const World& world, const Budget& budget);

}  // namespace lifed
