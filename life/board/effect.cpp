#include "life/board/effect.hpp"

namespace lifed {
namespace {

Revised revised(EditedWorld edited, std::shared_ptr<const Notes> notes = nullptr) {
  Change change{edited.world.population(), std::move(edited.changed)};
  return {std::move(edited.world), {std::move(change)}, std::move(notes)};
}

struct Applier {
  const World& world;
  const Budget& budget;

  Revised operator()(const Strokes& strokes) const {
    std::vector<Box> areas;
    for (const Stroke& stroke : strokes) {
      if (world.is_flat()) break;
      for (const Point cell : stroke.cells) areas.push_back(Box::at(cell.x, cell.y, 1, 1));
    }
    std::vector<Change> changes;
    const auto edit = [&](const Board& board) {
      return draw(board, strokes, world.population(), changes, budget);
    };
    return {world.edit_within(areas, edit, budget).world, std::move(changes)};
  }

  Revised operator()(const Wipe& effect) const {
    if (effect.area) {
      const World after = world.wiped(*effect.area, budget);
      return revised({after, world.population() - after.population()});
    }
    return revised({Board(world.rule(), world.generation()), world.population()},
                   std::make_shared<Notes>());
  }

  Revised operator()(const Soup& soup) const {
    const auto edit = [&](const Board& board) { return fill(board, soup, budget); };
    return revised(world.edit_within({&soup.area, 1}, edit, budget));
  }

  Revised operator()(const Paste& effect) const {
    const Box area = pasted_area(effect.cells.box(), effect.corner, effect.transform);
    const auto edit = [&](const Board& board) {
      return paste(board, effect.cells, effect.corner, effect.transform, budget);
    };
    return revised(world.edit_within({&area, 1}, edit, budget));
  }

  Revised operator()(const Load& load) const { return revised({load.world, 0}, load.notes); }

  Revised operator()(const Rule& rule) const { return revised({world.with_rule(rule, budget), 0}); }

  Revised operator()(const SetEngine& /*unused*/) const {
    return revised({world.in_memory(budget), 0});
  }
};

}  // namespace

std::string_view name_of(const Effect& effect) {
  constexpr std::array<std::string_view, std::variant_size_v<Effect>> kNames{
      "cells", "wipe", "soup", "paste", "load", "rule", "engine"};
  return kNames[effect.index()];
}

uint64_t revisions_in(const Effect& effect) {
  const auto* strokes = std::get_if<Strokes>(&effect);
  return strokes != nullptr ? strokes->size() : 1;
}

Revised apply_effect(const Effect& effect, const World& world, const Budget& budget) {
  return std::visit(Applier{world, budget}, effect);
}

}  // namespace lifed
