#include "life/quadtree/tree_builder.hpp"

#include <fmt/format.h>

#include "life/base/bits.hpp"
#include "life/base/limits.hpp"
#include "life/base/refusal.hpp"
#include "life/board/scan.hpp"

namespace lifed {
namespace {

using Id = Quadtree::Id;
using Leaf = Quadtree::Leaf;
/// A leaf's place in the lists of its level and the next, and in the copy that `finish` makes.
constexpr size_t kBytesToPlaceALeaf = 64;
/// With its entry in a hash map, and with room for both to grow, a square takes this many times
/// its own size.
constexpr size_t kOverhead = 6;

QuadtreePtr tree_of(const Board& board, const Budget& budget) {
  TreeBuilder builder(board.rule().planes(), budget);
  return builder.finish(builder.add(board), board.rule(), board.generation());
}

}  // namespace

size_t TreeBuilder::Hash::operator()(const Node& node) const {
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(node);
  return scramble(scramble(low) + high);
}

size_t TreeBuilder::Hash::operator()(const Planes& planes) const {
  uint64_t hash = 0;
  for (const Leaf& leaf : planes) {
    for (const uint64_t word : std::bit_cast<std::array<uint64_t, 4>>(leaf))
      hash = scramble(hash + word + 1);
  }
  return hash;
}

TreeBuilder::TreeBuilder(int planes, Budget budget)
    : budget_(std::move(budget)), squares_{planes, std::vector<Leaf>(planes), {}} {
  leaf_ids_.emplace(Planes(planes), 0);
}

Id TreeBuilder::leaf(const Planes& planes) {
  const auto [entry, added] = leaf_ids_.try_emplace(planes, leaf_ids_.size());
  if (added) {
    squares_.leaves.insert(squares_.leaves.end(), planes.begin(), planes.end());
    charge(kOverhead * planes.size() * sizeof(Leaf));
  }
  return entry->second;
}

Id TreeBuilder::node(int level, const Node& quarters) {
  if (level > limits::kTreeLevels) {
    throw Refusal(Code::limit,
                  fmt::format("a pattern is at most 2^{} cells across", limits::kTreeLevels));
  }
  while (squares_.level() < level) {
    squares_.levels.emplace_back(1);
    node_ids_.emplace_back().emplace(Node{}, 0);
  }
  const size_t index = level - kLeafLevel - 1;
  const auto [entry, added] = node_ids_[index].try_emplace(quarters, node_ids_[index].size());
  if (added) {
    squares_.levels[index].push_back(quarters);
    charge(kOverhead * sizeof(Node));
  }
  return entry->second;
}

void TreeBuilder::charge(size_t bytes) {
  constexpr size_t kBetweenChecks = size_t{1} << 16;
  const size_t before = std::exchange(bytes_, bytes_ + bytes);
  if (before / kBetweenChecks != bytes_ / kBetweenChecks) budget_.check(bytes_);
}

TreeBuilder::Square TreeBuilder::add(const Board& board) {
  // The non-empty squares of the current level. Their positions are in units of their own side.
  std::vector<std::pair<Point, Id>> placed;
  // One row of leaves is drawn at a time, in groups of adjacent leaves. A strip of a row then needs
  // one or two searches, and not one for each leaf.
  constexpr int kGroupLevel = 5;
  const auto planes = static_cast<size_t>(squares_.planes);
  boost::unordered_flat_map<int64_t, std::vector<Leaf>> groups;
  int64_t leaf_y = 0;
  const auto end_row_of_leaves = [&] {
    for (const auto& [group, leaves] : groups) {
      for (int i = 0; i < 1 << kGroupLevel; ++i) {
        const Leaf* first = &leaves[i * planes];
        if (*first == Leaf{}) continue;
        placed.emplace_back(Point{(group << kGroupLevel) + i, leaf_y},
                            leaf({first, first + planes}));
        charge(kBytesToPlaceALeaf);
      }
    }
    groups = {};
  };
  scan(board, board.grid().box(), [&](const Strip& strip) {
    const Wide y = Wide{strip.y} - 1;
    if (y >> kLeafLevel != leaf_y) end_row_of_leaves();
    leaf_y = static_cast<int64_t>(y >> kLeafLevel);
    std::optional<int64_t> group;
    Leaf* leaves = nullptr;
    for (auto offset = -static_cast<int64_t>(strip.x & (kLeafSide - 1)); offset < kWindowSide;
         offset += kLeafSide) {
      if (static_cast<uint16_t>(word_at(strip.bits, offset)) == 0) continue;
      const auto x = static_cast<int64_t>((strip.x + offset) >> kLeafLevel);
      if (std::exchange(group, x >> kGroupLevel) != x >> kGroupLevel)
        leaves = groups.try_emplace(*group, planes << kGroupLevel).first->second.data();
      Leaf* own = leaves + (x & ((1 << kGroupLevel) - 1)) * planes;
      for (size_t i = 0; i <= strip.ages.size(); ++i) {
        own[i][y & (kLeafSide - 1)] |=
            static_cast<uint16_t>(word_at(i == 0 ? strip.bits : strip.ages[i - 1], offset));
      }
    }
  });
  end_row_of_leaves();

  const auto quarter = [](Point at) { return (at.x & 1) + 2 * (at.y & 1); };
  const auto central = [](const auto& square) {
    return Box::at(-1, -1, 2, 2).contains(square.first);
  };
  int level = kLeafLevel + 1;
  for (; !std::ranges::all_of(placed, central); ++level) {
    boost::unordered_flat_map<Point, Node, PointHash> parents;
    for (const auto& [at, id] : placed) parents[{at.x >> 1, at.y >> 1}][quarter(at)] = id;
    placed.clear();
    for (const auto& [at, quarters] : parents) placed.emplace_back(at, node(level, quarters));
  }
  Node root{};
  for (const auto& [at, id] : placed) root[3 - quarter(at)] = id;
  return {level, node(level, root)};
}

QuadtreePtr TreeBuilder::finish(Square root, const Rule& rule, const Count& generation) const {
  return std::make_shared<Quadtree>(
      rule, generation,
      extract(
          squares_.planes, root.level, root.id,
          [this](int level, Id id) { return squares_.node(level, id); },
          [this](Id id, int plane) { return squares_.leaf(id)[plane]; }));
}

QuadtreePtr as_tree(const World& world, const Budget& budget) {
  QuadtreePtr tree;
  const World whole = world.in_memory(budget);
  whole.read(world.grid().box(), budget,
             {.read_board = [&](const Board& board) { tree = tree_of(board, budget); },
              .read_tree = [&](const QuadtreePtr& own) { tree = own; }});
  return tree;
}

}  // namespace lifed
