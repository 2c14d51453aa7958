#pragma once

#include <functional>
#include <optional>

#include "life/board/editor.hpp"
#include "life/quadtree/quadtree.hpp"
#include "store/bytes.hpp"

// Cells as packed pieces of about a mebibyte. A tree stays a tree.

namespace lifed::store {

inline constexpr size_t kPieceBytes = size_t{1} << 20;

using PieceSink = std::function<void(std::string piece)>;

void write_pieces(const World& world, const Budget& budget, const PieceSink& sink);

/// Puts a world together from its pieces, in the order in which they were written.
class Assembler {
 public:
  /// Rows are added to those that `start` has.
  Assembler(const Board& start, const Budget& budget);

  void add(std::string_view piece);
  World finish() &&;

 private:
  void add_rows(Reader& in);
  void add_leaves(Reader& in);
  void add_nodes(Reader& in);

  Board start_;
  Budget budget_;
  Editor editor_;
  Quadtree::Squares squares_;
  size_t tree_bytes_ = 0;
};

/// A checkpoint's cells, not yet read.
struct Pieces {
  Board blank;  ///< The rule and the generation.
  int64_t count;
  std::function<std::string(int64_t number)> get;

  /// As a board.
  double least_bytes() const { return static_cast<double>((count - 1) * kPieceBytes); }
};

World assemble(const Pieces& pieces, const Budget& budget);
using Assemble = std::function<World(const Pieces&, const Budget&)>;

/// Where a piece starts. Empty if it is of a tree.
std::optional<int64_t> first_row(std::string_view piece);

}  // namespace lifed::store
