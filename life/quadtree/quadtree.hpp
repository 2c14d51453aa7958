#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "life/board/world.hpp"

namespace lifed {

/// A pattern as squares within squares, in which equal squares are stored once. This is what a
/// macrocell file holds, and the pattern can be far larger than any board. A quadtree is never
/// modified.
///
/// A square of level k is 2^k cells a side. A square of level 4 is a *leaf*, and holds 16 x 16
/// cells as bits. A larger square is a `Node`, and holds the ids of its four quarters. Each level
/// has its own array, so an id is an index into the array one level down, and id 0 is always the
/// empty square.
///
///          the pattern                  `Squares`
///     +----+----+----+----+
///     | A  |    | A  |    |     level 6   levels[1]   0: empty   1: {1, 1, 0, 2}   <- the root
///     +----+----+----+----+
///     |    | B  |    | B  |     level 5   levels[0]   0: empty   1: {1, 0, 0, 2}   2: {2, 0, 0, 0}
///     +----+----+----+----+
///     |    |    | B  |    |     level 4   leaves      0: empty   1: A              2: B
///     +----+----+----+----+
///     |    |    |    |    |
///     +----+----+----+----+
///
/// As in Golly, the root's centre is the top-left corner of the cell at x = 0, y = 1.
class Quadtree final : public CellStorage {
 public:
  /// A square's index among the squares of its level. 0 is the empty square.
  using Id = uint32_t;
  /// The ids of a square's quarters: north-west, north-east, south-west, south-east.
  using Node = std::array<Id, 4>;
  /// One bit plane of a leaf. The cell (x, y) is bit x of element y.
  using Leaf = std::array<uint16_t, 16>;
  static constexpr int kLeafLevel = 4;
  static constexpr int kLeafSide = 16;

  /// The arrays of squares. Each starts with its level's empty square. The top level has only the
  /// root after that, or nothing more if the pattern is empty.
  struct Squares {
    int planes = 1;
    std::vector<Leaf> leaves;               ///< `planes` consecutive entries for each leaf.
    std::vector<std::vector<Node>> levels;  ///< From `kLeafLevel + 1` up.

    std::span<const Leaf> leaf(Id id) const {
      return {&leaves[size_t{id} * planes], static_cast<size_t>(planes)};
    }
    const Node& node(int level, Id id) const { return levels[level - kLeafLevel - 1][id]; }
    int level() const { return kLeafLevel + static_cast<int>(levels.size()); }
    Id root() const { return static_cast<Id>(levels.back().size() - 1); }
  };

  /// A cell that differs from a base tree's: its state there, and its state now.
  struct Override {
    uint8_t was;
    uint8_t is;
  };
  using Overrides = boost::container::flat_map<Point, Override>;

  Quadtree(Rule rule, Count generation, Squares squares);
  /// A tree that differs from `base` in a few cells. Its own squares are built only when they are
  /// first asked for, so that a small edit does not have to copy a large tree.
  Quadtree(std::shared_ptr<const Quadtree> base, Overrides overrides, Count population,
           Bounds bounds);

  const Rule& rule() const { return rule_; }
  const Count& generation() const { return generation_; }
  const Squares& squares() const;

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

  /// Returns a board with only the cells that lie within `areas`.
  Board flat(std::span<const Box> areas, const Budget& budget) const;

  /// Estimates the memory that the whole pattern would take as a board.
  double flat_bytes() const { return flat_bytes_; }

  /// Whether the pattern would take less than `bytes` as a board, and lies well within 64-bit
  /// addresses.
  bool fits_a_board(double bytes) const {
    return flat_bytes_ < bytes &&
           std::max({-bounds_.left, -bounds_.top, bounds_.right, bounds_.bottom}) < kMaxAddress / 2;
  }

  /// Computes a value for each square from the values of its quarters, and returns the root's
  /// value. It calls `of_leaf(planes)` or `of_node(level, nw, ne, sw, se)` once for each distinct
  /// square. The value of an empty square is `T()`.
  template <class T, class OfLeaf, class OfNode>
  T fold(OfLeaf of_leaf, OfNode of_node) const {
    const Squares& all = squares();
    std::vector<T> below(all.leaves.size() / all.planes);
    for (Id id = 1; id < below.size(); ++id) below[id] = of_leaf(all.leaf(id));
    int level = kLeafLevel;
    for (const std::vector<Node>& nodes : all.levels) {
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
  std::optional<World> with_few_changes(const Board& before, const Edited& edited) const;

  Rule rule_;
  Count generation_;
  std::shared_ptr<const Quadtree> base_;  ///< Null unless the tree has overrides.
  Overrides overrides_;
  mutable std::once_flag built_;
  mutable Squares squares_;
  Count population_;
  Bounds bounds_;
  size_t bytes_ = 0;
  double flat_bytes_ = 0;
};

inline constexpr int kLeafLevel = Quadtree::kLeafLevel;
inline constexpr int kLeafSide = Quadtree::kLeafSide;

using QuadtreePtr = std::shared_ptr<const Quadtree>;

inline World world_of(const QuadtreePtr& tree) { return {tree->rule(), tree->generation(), tree}; }

}  // namespace lifed
