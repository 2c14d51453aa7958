#pragma once

#include <variant>

#include "life/board/edits.hpp"
#include "life/board/notes.hpp"

// Edits as data. An effect leaves nothing to chance or to the reading of a file, so to apply it
// again gives the same cells.

namespace lifed {

struct Wipe {
  std::optional<Box> area;
};

struct Paste {
  Board cells;
  Point corner;
  Transform transform;
};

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

/// `cells`, `wipe`, `soup` and so on.
std::string_view name_of(const Effect& effect);
uint64_t revisions_in(const Effect& effect);

/// A world after an effect.
struct Revised {
  World world;
  std::vector<Change> changes;           ///< One for each revision.
  std::shared_ptr<const Notes> notes{};  ///< Null keeps those that there are.
};

/// Throws a refusal if any of it cannot be done.
Revised apply_effect(const Effect& effect, const World& world, const Budget& budget);

}  // namespace lifed
