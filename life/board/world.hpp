#pragma once

#include <memory>
#include <string_view>

#include "life/base/budget.hpp"
#include "life/board/board.hpp"

namespace lifed {

/// The box around a pattern, inclusive, exact at any size.
struct Bounds {
  Count left = 0;
  Count top = 0;
  Count right = -1;
  Count bottom = -1;

  static Bounds of(const Box& box);
  bool empty() const { return right < left; }
  /// Throws a `range` refusal if it reaches past 64-bit addresses.
  Box addresses() const;
  /// The part of it that lies in `box`.
  Box within(const Box& box) const;
};

using PartVisitor = std::function<void(const Board& part)>;

/// Cells that an engine holds in a way of its own, and not as regions. Never modified.
class CellStorage {
 public:
  virtual ~CellStorage() = default;
  virtual Count population() const = 0;
  virtual Bounds bounds() const = 0;
  /// The memory that it takes in this process.
  virtual size_t bytes() const = 0;
  virtual size_t bytes_anywhere() const { return bytes(); }
  virtual std::string_view device() const { return "cpu"; }
  /// See `World::flat`.
  virtual Board flat(const Box& area, const Budget& budget) const = 0;
  virtual void for_each_part(const Box& area, const Budget& budget,
                             const PartVisitor& visit) const {
    visit(flat(area, budget));
  }
};

/// A universe at one generation, wherever its cells are. Like a board, it is a value.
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
  size_t bytes() const { return storage_ ? storage_->bytes() : board_.bytes(); }
  /// With what it takes on other machines.
  size_t bytes_anywhere() const { return storage_ ? storage_->bytes_anywhere() : board_.bytes(); }
  std::string_view device() const { return storage_ ? storage_->device() : "cpu"; }

  /// Null unless the cells are held as regions.
  const Board* board() const { return storage_ ? nullptr : &board_; }
  /// Null unless they are held in that form.
  template <class T>
  std::shared_ptr<const T> as() const {
    return std::dynamic_pointer_cast<const T>(storage_);
  }

  /// A board that is right within `area`, which wraps on a torus. Unless there is a `board()`, this
  /// takes time, and may block.
  Board flat(const Box& area, const Budget& budget = {}) const {
    return storage_ ? storage_->flat(area, budget) : board_;
  }
  /// The same for an area that does not wrap, as boards of whole regions from the top down. They
  /// need not fit in memory together.
  void for_each_part(const Box& area, const Budget& budget, const PartVisitor& visit) const {
    storage_ ? storage_->for_each_part(area, budget, visit) : visit(board_);
  }
  /// All the cells. Throws a `range` refusal if some have no address.
  Board flat(const Budget& budget = {}) const;

 private:
  Board board_;  ///< Blank if there is a form.
  std::shared_ptr<const CellStorage> storage_;
};

}  // namespace lifed
