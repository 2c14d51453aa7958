#pragma once

#include <functional>
#include <optional>

#include "life/editor.hpp"
#include "life/quadtree.hpp"
#include "store/bytes.hpp"

// Cells as packed pieces of about a mebibyte. A tree stays a tree.

namespace lifed::store {

using PieceSink = std::function<void(std::string piece)>;

void write_pieces(const World& world, const Budget& budget, const PieceSink& sink);

/// Puts a world together from its pieces, in the order in which they were written.
class Assembler {
 public:
  Assembler(const Rule& rule, const Count& generation, const Budget& budget);

  void add(std::string_view piece);
  World finish() &&;

 private:
  void add_rows(Reader& in);
  void add_leaves(Reader& in);
  void add_nodes(Reader& in);

  Board blank_;
  Budget budget_;
  Editor editor_;
  Quadtree::Squares squares_;
  size_t tree_bytes_ = 0;
};

}  // namespace lifed::store
