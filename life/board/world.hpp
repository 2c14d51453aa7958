#pragma once

#include <memory>
#include <string_view>

#include "life/base/budget.hpp"
#include "life/board/board.hpp"

namespace lifed {

/// A bounding box, with inclusive edges. Unlike a `Box`, it is exact at any size.
struct Bounds {
  Count left = 0;
  Count top = 0;
  Count right = -1;
  Count bottom = -1;

  static Bounds of(const Box& box);
  bool empty() const { return right < left; }
  /// Converts to a `Box`. Throws a `range` refusal if the bounds reach past 64-bit addresses.
  Box addresses() const;
  /// Returns the intersection with `box`.
  Box within(const Box& box) const;
};

class Quadtree;
class World;
struct Edited;
struct EditedWorld;

using PartVisitor = std::function<void(const Board& part)>;
/// An edit of a board. It must read and change only the areas that are passed along with it.
using BoardEdit = std::function<Edited(const Board&)>;

/// Receives a world's cells either as boards or as a quadtree, whichever is cheaper for that world.
struct CellReader {
  /// Called for each part, from the top down. The parts need not fit in memory together.
  PartVisitor read_board;
  /// Called once, with all of the cells, in place of `read_board`.
  std::function<void(const std::shared_ptr<const Quadtree>&)> read_tree;
};

/// A rectangle of the plane, and how it is being stepped: `dense`, `sparse`, `asleep` or `gpu`.
struct Activity {
  Box box;
  std::string_view kind;
};

/// The activity of a board's regions that overlap `area`, apart from the region positions in
/// `except`. Throws a `limit` refusal if there are too many.
std::vector<Activity> activity_of(const Board& board, const Box& area, const Box& except = {});

/// Cells that an engine holds in its own way instead of on a board: in a quadtree, on a GPU or on
/// workers. They are never modified.
///
/// A subclass must say how many cells there are, where they are, what memory they take, and how to
/// get them as a board. Everything else has a default, which a subclass overrides where it can do
/// better. The functions of the same names in `World` give the contracts.
class CellStorage : public std::enable_shared_from_this<CellStorage> {
 public:
  virtual ~CellStorage() = default;
  virtual Count population() const = 0;
  virtual Bounds bounds() const = 0;
  virtual size_t bytes() const = 0;
  virtual Board flat(const Box& area, const Budget& budget) const = 0;

  virtual size_t bytes_anywhere() const { return bytes(); }
  virtual std::string_view device() const { return "cpu"; }
  virtual bool is_in_memory() const { return false; }
  virtual bool is_on_workers() const { return false; }
  virtual std::vector<Activity> activity(const Box& /*area*/) const { return {}; }
  virtual void for_each_part(const Box& area, const Budget& budget, const PartVisitor& visit) const;
  virtual void read(const Box& area, const Budget& budget, const CellReader& reader) const;

  // Each of these may return nothing. `World` then does an edit on a board instead, and
  // `World::with_recovery` returns the world unchanged.

  virtual std::optional<EditedWorld> edit_within(std::span<const Box> areas, const BoardEdit& edit,
                                                 const Budget& budget) const;
  virtual std::optional<World> wiped(const Box& area, const Budget& budget) const;
  virtual std::optional<World> with_rule(const Rule& rule) const;
  virtual std::optional<World> with_recovery(const std::function<World()>& recompute) const;
};

/// A universe's rule and cells at one generation, wherever the cells are: on a board, in a
/// quadtree, on a GPU or on workers. Like a board, it is a value, and is cheap to copy.
class World {
 public:
  World() = default;
  World(Board board) : board_(std::move(board)) {}
  World(const Rule& rule, Count generation, std::shared_ptr<const CellStorage> storage)
      : board_(rule, std::move(generation)), storage_(std::move(storage)) {}

  const Rule& rule() const { return board_.rule(); }
  const Grid& grid() const { return board_.grid(); }
  const Count& generation() const { return board_.generation(); }
  Count population() const {
    return storage_ ? storage_->population() : Count(board_.population());
  }
  Bounds bounds() const { return storage_ ? storage_->bounds() : Bounds::of(board_.box()); }

  // Where the cells are, and so what it costs to read them.

  /// The memory that the cells take in this process.
  size_t bytes() const { return storage_ ? storage_->bytes() : board_.bytes(); }
  /// The memory that the cells take in this process and on other machines together.
  size_t bytes_anywhere() const { return storage_ ? storage_->bytes_anywhere() : board_.bytes(); }
  /// What `status` shows: `cpu`, `cuda` or `workers`.
  std::string_view device() const { return storage_ ? storage_->device() : "cpu"; }
  /// Whether `flat` returns at once, with no work.
  bool is_flat() const { return !storage_; }
  /// Whether the cells can be read without waiting for a device or another machine.
  bool is_in_memory() const { return !storage_ || storage_->is_in_memory(); }
  bool is_on_workers() const { return storage_ && storage_->is_on_workers(); }
  /// How the parts of `area` are being stepped. It is empty if the engine has no such parts.
  std::vector<Activity> activity(const Box& area) const {
    return storage_ ? storage_->activity(area) : activity_of(board_, area);
  }

  // Reading. Unless the world is in memory, these block.

  /// Returns a board whose cells are correct within `area`, which wraps on a torus. Cells outside
  /// the area may be missing.
  Board flat(const Box& area, const Budget& budget = {}) const {
    return storage_ ? storage_->flat(area, budget) : board_;
  }
  /// Returns a board with all the cells. Throws a `range` refusal if some have no 64-bit address.
  Board flat(const Budget& budget = {}) const;
  /// Visits boards of whole regions that cover `area`, from the top down. The area does not wrap.
  void for_each_part(const Box& area, const Budget& budget, const PartVisitor& visit) const {
    storage_ ? storage_->for_each_part(area, budget, visit) : visit(board_);
  }
  /// Like `for_each_part`, except that a quadtree is handed over whole instead of being flattened.
  void read(const Box& area, const Budget& budget, const CellReader& reader) const {
    storage_ ? storage_->read(area, budget, reader) : reader.read_board(board_);
  }
  /// The same world with its cells in this process's memory, where any engine can take them over.
  World in_memory(const Budget& budget) const { return is_in_memory() ? *this : flat(budget); }

  // Editing. Each returns a new world, and throws a refusal if it cannot.

  /// Applies `edit`, which is confined to `areas`. The board that it gets may hold only those
  /// areas.
  EditedWorld edit_within(std::span<const Box> areas, const BoardEdit& edit,
                          const Budget& budget) const;
  World wiped(const Box& area, const Budget& budget) const;
  /// The same cells under another rule.
  World with_rule(const Rule& rule, const Budget& budget) const;
  /// Returns the same world, set to call `recompute` for its cells if a machine that holds them is
  /// lost.
  World with_recovery(const std::function<World()>& recompute) const;

  // For engines, which alone may ask how the cells are held.

  /// Null unless the cells are held as a board.
  const Board* board() const { return storage_ ? nullptr : &board_; }
  /// Null unless the cells are held in a `Storage`.
  template <class Storage>
  std::shared_ptr<const Storage> as() const {
    return std::dynamic_pointer_cast<const Storage>(storage_);
  }

 private:
  Board board_;  ///< Holds only the rule and the generation if `storage_` is set.
  std::shared_ptr<const CellStorage> storage_;
};

/// A world after an edit, and how many cells differ from before.
struct EditedWorld {
  World world;
  Count changed;
};

}  // namespace lifed
