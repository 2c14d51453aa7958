#pragma once

#include <variant>

#include "life/board/edits.hpp"
#include "life/board/notes.hpp"

// Edits as data. An effect holds all of its inputs, such as a soup's seed or a file's cells, so
// applying it again gives the same result.

namespace lifed {

/// Kills the cells in `area`, or all cells if there is no area.
struct Wipe {
  std::optional<Box> area;
};

struct Paste {
  Board cells;
  Point corner;
  Transform transform;
};

/// Replaces the whole world.
struct Load {
  World world;
  std::shared_ptr<const Notes> notes;
};

struct SetEngine {
  std::string name;
};

/// Each stroke is an edit of its own, with its own revision.
using Strokes = std::vector<Stroke>;

/// A `Rule` changes the rule, and keeps the cells.
using Effect = std::variant<Strokes, Wipe, Soup, Paste, Load, Rule, SetEngine>;

/// Returns the name of the effect's kind: `cells`, `wipe`, `soup` and so on.
std::string_view name_of(const Effect& effect);
uint64_t revisions_in(const Effect& effect);

/// A world after an effect.
struct Revised {
  World world;
  std::vector<Change> changes;           ///< One for each revision.
  std::shared_ptr<const Notes> notes{};  ///< Null if the universe keeps its notes.
};

/// Returns the world after an effect. Throws a refusal if any part of the effect is impossible.
Revised apply_effect(const Effect& effect, const World& world, const Budget& budget);

}  // namespace lifed
