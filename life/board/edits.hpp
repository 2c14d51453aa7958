#pragma once

#include <string_view>
#include <vector>

#include "life/base/small_vector.hpp"
#include "life/board/editor.hpp"

// Edits of whole areas and patterns. Each refuses as `Editor` does.

namespace lifed {

/// Single cells, all set to one state.
struct Stroke {
  static constexpr int kToggle = -1;

  boost::container::small_vector<Point, 1> cells;
  int state = 1;
};

/// What an edit did.
struct Change {
  Count population;
  Count changed;  ///< The cells that differ from before.
};

/// Draws strokes in turn, and adds what each did to `changes`, counting on from `population`.
Edited draw(const Board& board, std::span<const Stroke> strokes, Count population,
            std::vector<Change>& changes, const Budget& budget);

struct Soup {
  Box area;
  double density = 0.5;
  uint64_t seed = 0;
  /// If any are given, the fill is not random: cell number i, counting row by row from 0, lives
  /// when one of them divides i.
  std::vector<uint64_t> multiples;
};

/// Replaces an area with a soup. A seed gives the same cells on every machine, wherever they go.
Edited fill(const Board& board, const Soup& soup, const Budget& budget);

/// One of the eight ways to turn or mirror a pattern: transpose first, then flip.
struct Transform {
  bool transpose = false;
  bool flip_x = false;
  bool flip_y = false;
};

/// Reads a name such as `rot90` or `flip_x`. Throws a `syntax` refusal that lists the names.
Transform parse_transform(std::string_view name);

/// Where `paste` puts the box of a pattern.
Box pasted_area(const Box& pattern, Point corner, Transform transform);

/// Adds the cells of `pattern`, transformed, with the top-left of their box at `corner`.
Edited paste(const Board& board, const Board& pattern, Point corner, Transform transform,
             const Budget& budget);

/// The same cells, at the same addresses, under another rule. Every region starts awake.
Board with_rule(const Board& board, const Rule& rule, const Budget& budget);

}  // namespace lifed
