#pragma once

#include <functional>
#include <optional>

#include "life/board/editor.hpp"
#include "life/quadtree/quadtree.hpp"
#include "store/bytes.hpp"

// Encodes a world's cells as compressed *pieces*, each about a mebibyte before compression. A board
// is written as runs of cells in reading order, and a quadtree as its squares, without flattening.

namespace lifed::store {

inline constexpr size_t kPieceBytes = size_t{1} << 20;

using PieceSink = std::function<void(std::string piece)>;

/// Encodes all of a world's cells, and passes each piece to `sink` in order.
void write_pieces(const World& world, const Budget& budget, const PieceSink& sink);

/// Puts a world together from its pieces, in the order in which they were written.
class Assembler {
 public:
  /// `start` gives the rule and the generation. Pieces of a board are added to the cells of
  /// `start`.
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

/// Access to the pieces of a checkpoint, which are fetched only when they are asked for.
struct Pieces {
  Board blank;  ///< An empty board that carries the rule and the generation.
  int64_t count;
  std::function<std::string(int64_t number)> get;

  /// An estimate from below of the memory that the cells take as a board.
  double least_bytes() const { return static_cast<double>((count - 1) * kPieceBytes); }
};

/// Reads all the pieces, and builds their world in this process's memory.
World assemble(const Pieces& pieces, const Budget& budget);
using Assemble = std::function<World(const Pieces&, const Budget&)>;

/// The y of a piece's first cell, or nothing if the piece is part of a quadtree.
std::optional<int64_t> first_row(std::string_view piece);

}  // namespace lifed::store
