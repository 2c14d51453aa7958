// Edits a quadtree without flattening all of it to a board.

#include <map>

#include "life/board/edits.hpp"
#include "life/quadtree/tree_builder.hpp"

namespace lifed {
namespace {

using Id = Quadtree::Id;
using Square = TreeBuilder::Square;
/// Each edit copies the overrides, and each read goes through them.
constexpr size_t kMostOverrides = 4096;

/// A mutable copy of a quadtree, which is edited by exclusive or. Flipping cells that the tree has
/// removes them, and flipping cells in a blank area adds them.
class TreeEditor {
 public:
  TreeEditor(const Quadtree& tree, const Budget& budget)
      : tree_(tree), builder_(tree.rule().planes(), budget) {
    root_ = {
        tree.squares().level(),
        tree.fold<Id>(
            [this](auto planes) { return builder_.leaf({planes.begin(), planes.end()}); },
            [this](int level, auto... quarters) { return builder_.node(level, {quarters...}); })};
    builder_.node(root_.level, {});
  }

  void flip(const Board& cells) { flip(builder_.add(cells)); }

  void clear(const Box& area) {
    const Count half = Count(1) << (root_.level - 1);
    const Bounds box = Bounds::of(area & Box::everything());
    flip({root_.level,
          within(root_.level, root_.id,
                 {box.left + half, box.top - 1 + half, box.right + half, box.bottom - 1 + half})});
  }

  QuadtreePtr finish() const { return builder_.finish(root_, tree_.rule(), tree_.generation()); }

 private:
  void flip(Square other) {
    while (root_.level < other.level) root_ = expanded(root_);
    while (other.level < root_.level) other = expanded(other);
    root_.id = exclusive_or(root_.level, root_.id, other.id);
  }

  Square expanded(Square square) {
    const auto [nw, ne, sw, se] = builder_.squares().node(square.level, square.id);
    const auto node = [&](const Quadtree::Node& quarters) {
      return builder_.node(square.level, quarters);
    };
    return {square.level + 1,
            builder_.node(square.level + 1, {node({0, 0, 0, nw}), node({0, 0, ne, 0}),
                                             node({0, sw, 0, 0}), node({se, 0, 0, 0})})};
  }

  TreeBuilder::Planes planes_of(Id leaf) const {
    const auto planes = builder_.squares().leaf(leaf);
    return {planes.begin(), planes.end()};
  }

  Id exclusive_or(int level, Id a, Id b) {
    if (a == 0 || b == 0 || a == b) return a ^ b;
    if (level == kLeafLevel) {
      TreeBuilder::Planes planes = planes_of(a);
      for (size_t i = 0; i < planes.size(); ++i) {
        for (int y = 0; y < Quadtree::kLeafSide; ++y)
          planes[i][y] ^= builder_.squares().leaf(b)[i][y];
      }
      return builder_.leaf(planes);
    }
    const std::tuple key(level, a, b);
    if (const auto known = merged_.find(key); known != merged_.end()) return known->second;
    Quadtree::Node quarters = builder_.squares().node(level, a);
    for (int i = 0; i < 4; ++i)
      quarters[i] = exclusive_or(level - 1, quarters[i], builder_.squares().node(level, b)[i]);
    return merged_[key] = builder_.node(level, quarters);
  }

  /// Returns a square with only those of its cells that lie in `box`, which is measured from the
  /// square's top-left.
  Id within(int level, Id id, Bounds box) {
    const Count last = (Count(1) << level) - 1;
    box = {std::max<Count>(box.left, 0), std::max<Count>(box.top, 0), std::min(box.right, last),
           std::min(box.bottom, last)};
    if (id == 0 || box.right < box.left || box.bottom < box.top) return 0;
    if (box.right - box.left == last && box.bottom - box.top == last) return id;
    if (level == kLeafLevel) {
      TreeBuilder::Planes planes = planes_of(id);
      const int columns = (2 << box.right.convert_to<int>()) - (1 << box.left.convert_to<int>());
      for (Quadtree::Leaf& plane : planes) {
        for (int y = 0; y < Quadtree::kLeafSide; ++y)
          plane[y] &= y >= box.top && y <= box.bottom ? columns : 0;
      }
      return builder_.leaf(planes);
    }
    const std::tuple key(level, id, box.left, box.top, box.right, box.bottom);
    if (const auto known = clipped_.find(key); known != clipped_.end()) return known->second;
    Quadtree::Node quarters = builder_.squares().node(level, id);
    for (int i = 0; i < 4; ++i) {
      const Count x = Count(i % 2) << (level - 1);
      const Count y = Count(i / 2) << (level - 1);
      quarters[i] = within(level - 1, quarters[i],
                           {box.left - x, box.top - y, box.right - x, box.bottom - y});
    }
    return clipped_[key] = builder_.node(level, quarters);
  }

  const Quadtree& tree_;
  TreeBuilder builder_;
  Square root_{};
  std::map<std::tuple<int, Id, Id>, Id> merged_;
  std::map<std::tuple<int, Id, Count, Count, Count, Count>, Id> clipped_;
};

/// Whether an edited tree should stay a tree. A large edit of a tree copies all of its squares, so
/// a large tree that saves little memory is better turned into a board, which is quick to edit.
bool is_worth_keeping(const Quadtree& tree, const Budget& budget) {
  constexpr size_t kQuickBytes = 64 << 10;
  constexpr size_t kWorthwhileSaving = 16;
  if (tree.bytes() < kQuickBytes) return true;
  const size_t most = std::min(kWorthwhileSaving * tree.bytes(), budget.bytes / 16);
  return !tree.fits_a_board(static_cast<double>(most));
}

}  // namespace

Quadtree::Quadtree(QuadtreePtr base, Overrides overrides, Count population, Bounds bounds)
    : rule_(base->rule_),
      generation_(base->generation_),
      base_(std::move(base)),
      overrides_(std::move(overrides)),
      population_(std::move(population)),
      bounds_(std::move(bounds)),
      // Once its own squares have been built, the tree holds those and the base's.
      bytes_(2 * base_->bytes_ + overrides_.size() * sizeof(Overrides::value_type)),
      flat_bytes_(base_->flat_bytes_ + static_cast<double>(overrides_.size() * Region::kOverhead)) {
}

const Quadtree::Squares& Quadtree::squares() const {
  if (!base_) return squares_;
  std::call_once(built_, [this] {
    TreeEditor editor(*base_, {});
    for (const auto state : {&Override::was, &Override::is}) {
      Editor cells(Board(rule_), {});
      for (const auto& [cell, states] : overrides_) cells.set(cell.x, cell.y, states.*state);
      editor.flip(std::move(cells).finish().board);
    }
    squares_ = editor.finish()->squares();
  });
  return squares_;
}

/// Returns nothing if there would be too many overrides, or if the bounds may have shrunk.
std::optional<World> Quadtree::with_few_changes(const Board& before, const Edited& edited) const {
  if (population_ == 0 || overrides_.size() + edited.changed > kMostOverrides) return std::nullopt;
  const ReapAndSowLists changed = Comparison(before, edited.board).take(SIZE_MAX);
  Overrides overrides = overrides_;
  const auto add_override = [&](Point cell) {
    const auto was = static_cast<uint8_t>(before.state(cell));
    overrides.try_emplace(cell, was, was).first->second.is = edited.board.state(cell);
  };
  Bounds bounds = bounds_;
  for (const Point cell : changed.reap) {
    if (cell.x == bounds.left || cell.x == bounds.right || cell.y == bounds.top ||
        cell.y == bounds.bottom)
      return std::nullopt;
    add_override(cell);
  }
  for (const Point cell : changed.sow) {
    bounds = {std::min<Count>(bounds.left, cell.x), std::min<Count>(bounds.top, cell.y),
              std::max<Count>(bounds.right, cell.x), std::max<Count>(bounds.bottom, cell.y)};
    add_override(cell);
  }
  return world_of(std::make_shared<Quadtree>(
      base_ ? base_ : std::static_pointer_cast<const Quadtree>(shared_from_this()),
      std::move(overrides), population_ + edited.board.population() - before.population(),
      std::move(bounds)));
}

std::optional<EditedWorld> Quadtree::edit_within(std::span<const Box> areas, const BoardEdit& edit,
                                                 const Budget& budget) const {
  if (!is_worth_keeping(*this, budget)) return std::nullopt;
  const Board before = flat(areas, budget);
  const Edited edited = edit(before);
  if (auto world = with_few_changes(before, edited)) return EditedWorld{*world, edited.changed};
  TreeEditor editor(*this, budget);
  editor.flip(before);
  editor.flip(edited.board);
  return EditedWorld{world_of(editor.finish()), edited.changed};
}

std::optional<World> Quadtree::wiped(const Box& area, const Budget& budget) const {
  if (!is_worth_keeping(*this, budget)) return std::nullopt;
  TreeEditor editor(*this, budget);
  editor.clear(area);
  return world_of(editor.finish());
}

std::optional<World> Quadtree::with_rule(const Rule& rule) const {
  if (!comparable(rule, rule_)) return std::nullopt;
  return world_of(std::make_shared<Quadtree>(rule, generation_, squares()));
}

}  // namespace lifed
