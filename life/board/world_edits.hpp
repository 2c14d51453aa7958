#pragma once

#include "life/board/editor.hpp"

// Edits of a world in any form. A quadtree stays one.

namespace lifed {

struct EditedWorld {
  World world;
  Count changed;
};

/// Applies `edit`, which looks at and changes only cells within `areas`.
EditedWorld edit_within(const World& world, std::span<const Box> areas,
                        const std::function<Edited(const Board&)>& edit, const Budget& budget);

EditedWorld wipe(const World& world, const Box& area, const Budget& budget);

/// The same cells under another rule.
World with_rule(const World& world, const Rule& rule, const Budget& budget);

}  // namespace lifed
