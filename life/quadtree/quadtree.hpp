#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "life/board/world.hpp"

namespace lifed {

/// A pattern as squares within squares, where equal squares are stored once. This is what a
/// macrocell file holds, and it can be far larger than any board. Never modified.
///
/// A square of level k is 2^k cells a side. The root's centre is the top-left corner of cell (0,
/// 1), as in Golly.
class Quadtree final : public CellStorage {
 public:
  /// A square's number among those of its level. 0 is the empty one.
  using Id = uint32_t;
  /// North-west, north-east, south-west, south-east.
  using Node = std::array<Id, 4>;
  /// One plane of a square of `kLeafLevel`: bit x of element y.
  using Leaf = std::array<uint16_t, 16>;
  static constexpr int kLeafLevel = 4;
  static constexpr int kLeafSide = 16;

  /// Every level starts with its empty square. The last has the root, unless all is empty, after
  /// it.
  struct Squares {
    int planes = 1;
    std::vector<Leaf> leaves;               ///< `planes` for each.
    std::vector<std::vector<Node>> levels;  ///< From `kLeafLevel + 1` up.

    std::span<const Leaf> leaf(Id id) const {
      return {&leaves[size_t{id} * planes], static_cast<size_t>(planes)};
    }
    const Node& node(int level, Id id) const { return levels[level - kLeafLevel - 1][id]; }
    int level() const { return kLeafLevel + static_cast<int>(levels.size()); }
    Id root() const { return static_cast<Id>(levels.back().size() - 1); }
  };

  Quadtree(Rule rule, Count generation, Squares squares);

  const Rule& rule() const { return rule_; }
  const Count& generation() const { return generation_; }
  const Squares& squares() const { return squares_; }

  Count population() const override { return population_; }
  Bounds bounds() const override { return bounds_; }
  size_t bytes() const override { return bytes_; }
  Board flat(const Box& area, const Budget& budget) const override;
  bool is_in_memory() const override { return true; }
  void read(const Box& /*area*/, const Budget& /*budget*/,
            const CellReader& reader) const override {
    reader.read_tree(std::static_pointer_cast<const Quadtree>(shared_from_this()));
  }
  std::optional<EditedWorld> edit_within(std::span<const Box> areas, const BoardEdit& edit,
                                         const Budget& budget) const override;
  std::optional<World> wiped(const Box& area, const Budget& budget) const override;
  std::optional<World> with_rule(const Rule& rule) const override;

  /// Just the cells within the areas.
  Board flat(std::span<const Box> areas, const Budget& budget) const;

  /// About how much memory all of it would take as a board.
  double flat_bytes() const { return flat_bytes_; }

  /// Whether that is under `bytes`, and it is well within 64-bit addresses.
  bool fits_a_board(double bytes) const {
    return flat_bytes_ < bytes &&
           std::max({-bounds_.left, -bounds_.top, bounds_.right, bounds_.bottom}) < kMaxAddress / 2;
  }

  /// Computes a value for each square from those of its quarters, and returns the root's. The empty
  /// square's is `T()`.
  template <class T, class OfLeaf, class OfNode>
  T fold(OfLeaf of_leaf, OfNode of_node) const {
    std::vector<T> below(squares_.leaves.size() / squares_.planes);
    for (Id id = 1; id < below.size(); ++id) below[id] = of_leaf(squares_.leaf(id));
    int level = kLeafLevel;
    for (const std::vector<Node>& nodes : squares_.levels) {
      std::vector<T> values(nodes.size());
      ++level;
      for (Id id = 1; id < nodes.size(); ++id) {
        const auto [nw, ne, sw, se] = nodes[id];
        values[id] = of_node(level, below[nw], below[ne], below[sw], below[se]);
      }
      below = std::move(values);
    }
    return below.back();
  }

 private:
  Rule rule_;
  Count generation_;
  Squares squares_;
  Count population_;
  Bounds bounds_;
  size_t bytes_ = 0;
  double flat_bytes_ = 0;
};

using QuadtreePtr = std::shared_ptr<const Quadtree>;

inline World world_of(const QuadtreePtr& tree) { return {tree->rule(), tree->generation(), tree}; }

}  // namespace lifed
