#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "life/base/small_vector.hpp"
#include "life/quadtree/quadtree.hpp"

namespace lifed {

/// Builds quadtrees from the leaves up. Equal squares get the same id.
class TreeBuilder {
 public:
  using Id = Quadtree::Id;
  using Node = Quadtree::Node;
  using Planes = boost::container::small_vector<Quadtree::Leaf, 1>;

  /// Identifies a square in the builder. When it stands for a whole pattern, it is centred as a
  /// quadtree's root is.
  struct Square {
    int level;
    Id id;
  };

  TreeBuilder(int planes, Budget budget);

  Id leaf(const Planes& planes);
  /// Returns the id of the square with these quarters. Throws a `limit` refusal if `level` is above
  /// `limits::kTreeLevels`.
  Id node(int level, const Node& quarters);
  /// Adds all the cells of a board, and returns the centred square that holds them.
  Square add(const Board& board);

  const Quadtree::Squares& squares() const { return squares_; }

  /// Returns a quadtree of only the squares that `root` uses. `root` must be larger than a leaf.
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

/// Copies the squares that `root` uses out of a larger collection, and gives them new ids.
/// `quarters_of(level, id)` and `plane_of(id, plane)` read the collection's nodes and leaves.
template <class QuartersOf, class PlaneOf>
Quadtree::Squares extract(int planes, int level, Quadtree::Id root, QuartersOf quarters_of,
                          PlaneOf plane_of) {
  using Id = Quadtree::Id;
  Quadtree::Squares kept{planes, std::vector<Quadtree::Leaf>(planes), {}};
  kept.levels.resize(level - Quadtree::kLeafLevel, std::vector<Quadtree::Node>(1));
  std::vector<Id> used;
  if (root != 0) used.push_back(root);
  for (; level > Quadtree::kLeafLevel; --level) {
    std::vector<Id> used_below;
    boost::unordered_flat_map<Id, Id> renumbered{{0, 0}};
    renumbered.reserve(2 * used.size());
    for (const Id id : used) {
      Quadtree::Node quarters = quarters_of(level, id);
      for (Id& quarter : quarters) {
        const auto [entry, added] = renumbered.try_emplace(quarter, renumbered.size());
        if (added) used_below.push_back(quarter);
        quarter = entry->second;
      }
      kept.levels[level - Quadtree::kLeafLevel - 1].push_back(quarters);
    }
    used = std::move(used_below);
  }
  for (const Id id : used) {
    for (int plane = 0; plane < planes; ++plane) kept.leaves.push_back(plane_of(id, plane));
  }
  return kept;
}

/// Returns a world's cells as a quadtree, which is built unless the world already is one.
QuadtreePtr as_tree(const World& world, const Budget& budget);

}  // namespace lifed
