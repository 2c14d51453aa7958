#include "universe/revision.hpp"

#include "life/base/stopwatch.hpp"

namespace lifed {
namespace {

/// An edit of more cells than this, or of a larger area, takes over a millisecond.
constexpr size_t kQuickCells = 4096;
constexpr double kQuickArea = 1 << 20;

bool is_large(const Box& area) {
  const auto cells = [](const Span& side) {
    return static_cast<double>(side.size() + kRegionSide);
  };
  return cells(area.x) * cells(area.y) > kQuickArea;
}

/// Applies a list of strokes, refusing only those that cannot be applied. It tries them all at
/// once, and halves the list after a refusal.
class StrokeFilter {
 public:
  StrokeFilter(Commit last, const SharedContext& context, const Budget& budget)
      : commit(std::move(last)), context_(context), budget_(budget) {}

  void draw(Effect effect) {
    auto& strokes = std::get<Strokes>(effect);
    const auto refusal = refusal_of([&] {
      RevisedCommit next = revise(commit, effect, context_, budget_);
      for (Change& change : next.changes)
        results.push_back({std::nullopt, std::move(change), ++commit.revision});
      commit = std::move(next.commit);
    });
    if (!refusal) {
      std::ranges::move(strokes, std::back_inserter(drawn));
    } else if (strokes.size() == 1) {
      results.push_back({refusal});
    } else {
      const auto middle = strokes.begin() + std::ssize(strokes) / 2;
      draw(Strokes(strokes.begin(), middle));
      draw(Strokes(middle, strokes.end()));
    }
  }

  Commit commit;
  Strokes drawn;
  std::vector<EditResult> results;

 private:
  const SharedContext& context_;
  const Budget& budget_;
};

/// Fills in `prepared` for a batch of strokes, and returns the strokes that were not refused.
Effect prepare_strokes(std::vector<Edit>& batch, const SharedContext& context,
                       PreparedEdits& prepared) {
  Strokes all;
  for (Edit& edit : batch)
    std::ranges::move(std::get<Strokes>(edit.effect), std::back_inserter(all));
  StrokeFilter filter(prepared.next, context, prepared.budget);
  filter.results.reserve(all.size());
  filter.drawn.reserve(all.size());
  filter.draw(std::move(all));
  auto result = std::make_move_iterator(filter.results.begin());
  for (size_t i = 0; i < batch.size(); ++i) {
    const auto count = static_cast<ptrdiff_t>(revisions_in(batch[i].effect));
    prepared.outcomes[i].results.assign(result, result + count);
    result += count;
  }
  prepared.next = std::move(filter.commit);
  return std::move(filter.drawn);
}

/// Fills in `prepared` for a single edit, and returns the edit's effect.
Effect prepare_one(Edit& edit, const SharedContext& context, PreparedEdits& prepared) {
  const Budget& budget = prepared.budget;
  Effect effect = edit.read ? edit.read(prepared.next.world, budget) : std::move(edit.effect);
  RevisedCommit next = revise(prepared.next, effect, context, budget);
  prepared.next = std::move(next.commit);
  prepared.outcomes.front().results = {{{}, next.changes.front(), prepared.next.revision}};
  return effect;
}

}  // namespace

void admit(const Engine& engine, const World& world, const Commit& last, size_t allowance) {
  engine.admit(world);
  const size_t allowed = std::max(allowance, last.bytes());
  if (engine.bytes(world) > allowed) refuse_for_memory(allowed);
}

RevisedCommit revise(const Commit& last, const Effect& effect, const SharedContext& context,
                     const Budget& budget) {
  const Stopwatch watch;
  Commit next = last;
  if (const auto* engine = std::get_if<SetEngine>(&effect))
    next.engine = context.make_engine(engine->name);
  Revised revised = last.engine->apply(effect, last.world, budget);
  next.world = next.engine->adopt(revised.world, budget);
  admit(*next.engine, next.world, last, budget.bytes);
  next.revision += revisions_in(effect);
  if (revised.notes) next.notes = std::move(revised.notes);
  next.work += watch.seconds();
  return {std::move(next), std::move(revised.changes)};
}

bool is_strokes(const Edit& edit) {
  return !edit.read && std::holds_alternative<Strokes>(edit.effect);
}

bool is_slow(std::span<const Edit> batch, const World& world) {
  // A few bytes can describe a great many cells, so reading a pattern always counts as slow.
  if (!world.is_flat() || batch.front().read) return true;
  const Effect& first = batch.front().effect;
  if (const auto* wipe = std::get_if<Wipe>(&first)) return wipe->area && is_large(*wipe->area);
  if (const auto* soup = std::get_if<Soup>(&first)) return is_large(soup->area);
  if (!is_strokes(batch.front())) return !std::holds_alternative<SetEngine>(first);
  size_t cells = 0;
  for (const Edit& edit : batch) {
    for (const Stroke& stroke : std::get<Strokes>(edit.effect)) cells += stroke.cells.size();
  }
  return cells > kQuickCells;
}

bool is_stopped_by_pause(const Request& request, const World& world) {
  if (const auto* edit = std::get_if<Edit>(&request))
    return !is_strokes(*edit) && is_slow({edit, 1}, world);
  return std::holds_alternative<Tick>(request) || std::holds_alternative<Run>(request);
}

PreparedEdits prepare_edits(std::vector<Edit> batch, const Commit& last,
                            const UniverseState& universe, Budget budget) {
  const SharedContext& context = universe.context();
  PreparedEdits prepared{last, std::vector<Outcome>(batch.size()), std::move(budget)};
  prepared.refusal = refusal_of([&] {
    const Effect effect = is_strokes(batch.front()) ? prepare_strokes(batch, context, prepared)
                                                    : prepare_one(batch.front(), context, prepared);
    prepared.changes_universe = revisions_in(effect) > 0;
    if (prepared.changes_universe && universe.is_stored())
      prepared.append = universe.journal()->prepare(last, effect, prepared.next, prepared.budget);
  });
  return prepared;
}

}  // namespace lifed
