#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/split.hpp>
#include <charconv>
#include <random>

#include "formats/pattern.hpp"
#include "life/edits.hpp"
#include "life/quadtree.hpp"
#include "life/world_edits.hpp"
#include "server/session.hpp"

namespace lifed {
namespace {

/// An edit of more than these takes over a millisecond.
constexpr size_t kQuickCells = 256;
constexpr double kQuickArea = 1 << 20;

constexpr uint64_t kMaxUnsigned = std::numeric_limits<uint64_t>::max();

bool is_slow(const Box& area) {
  const auto cells = [](const Span& side) {
    return static_cast<double>(side.size() + kRegionSide);
  };
  return cells(area.x) * cells(area.y) > kQuickArea;
}

Record edit_record(const Outcome& outcome) {
  const Commit& after = *outcome.after;
  return {{"generation", after.world.generation()},
          {"population", after.world.population()},
          {"changed", outcome.changed},
          {"revision", Count(after.revision)}};
}

Revised revised(EditedWorld edited) { return {std::move(edited.world), std::move(edited.changed)}; }

void submit_edit(const Call& call, Edit edit) {
  call.submit(std::move(edit),
              [](const Responder& respond, Outcome& outcome) { respond(edit_record(outcome)); });
}

template <class Change>
void edit_cells(const Call& call, Change change) {
  if (call.args.size() % 2 != 0) call.args.refuse_usage();
  std::vector<Point> cells;
  cells.reserve(call.args.size() / 2);
  for (size_t i = 0; i < call.args.size(); i += 2) cells.push_back(call.args.point(i));
  const bool slow = cells.size() > kQuickCells;
  auto apply = [cells = std::move(cells), change](const World& world,
                                                  const Budget& budget) mutable {
    // In reading order, the editor is done with each band of regions before it opens the next.
    std::ranges::sort(cells);
    std::vector<Box> areas;
    for (size_t i = 0; i < cells.size() && world.board() == nullptr; ++i)
      areas.push_back(Box::at(cells[i].x, cells[i].y, 1, 1));
    return revised(edit_within(
        world, areas,
        [&](const Board& board) {
          Editor editor(board, budget);
          for (const Point cell : cells) change(editor, cell);
          return std::move(editor).finish();
        },
        budget));
  };
  submit_edit(call, {std::move(apply), slow});
}

void sow(Call& call) {
  const auto state =
      static_cast<int>(call.args.count_option("state", Rule::kMostStates - 1).value_or(1));
  edit_cells(call, [state](Editor& editor, Point cell) { editor.set(cell.x, cell.y, state); });
}

void reap(Call& call) {
  edit_cells(call, [](Editor& editor, Point cell) { editor.set(cell.x, cell.y, 0); });
}

void toggle(Call& call) {
  edit_cells(call, [](Editor& editor, Point cell) { editor.toggle(cell.x, cell.y); });
}

void wipe(Call& call) {
  const auto area = call.args.area();
  const auto apply = [area](const World& world, const Budget& budget) {
    if (!area)
      return Revised{Board(world.rule(), world.generation()), world.population(),
                     std::make_shared<Notes>()};
    return revised(wipe(world, *area, budget));
  };
  submit_edit(call, {apply, area && is_slow(*area)});
}

double density_of(const Arguments& args) {
  const std::string_view word = args.option("density").value_or("0.5");
  double density = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), density);
  constexpr std::string_view kWanted = "a density from 0 to 1";
  if (error != std::errc() || end != word.end() || std::isnan(density)) args.refuse(kWanted, word);
  if (density < 0 || density > 1) args.refuse(kWanted, word, Code::range);
  return density;
}

std::vector<uint64_t> multiples_of(const Arguments& args) {
  const auto list = args.option("multiples");
  if (!list) return {};
  if (args.option("density"))
    throw Refusal(Code::syntax, "soup takes density or multiples, not both");
  if (static_cast<size_t>(std::ranges::count(*list, ',')) >= limits::kSoupMultiples) {
    args.refuse(fmt::format("at most {} multiples", limits::kSoupMultiples), *list, Code::limit);
  }
  Words words;
  boost::split(words, *list, [](char c) { return c == ','; });
  std::vector<uint64_t> divisors;
  for (const std::string& word : words) {
    const Count divisor = args.count(word, "multiples such as 2,7");
    if (divisor == 0 || divisor > kMaxUnsigned) {
      args.refuse("multiples from 1 to 2^64 - 1", word, Code::range);
    }
    divisors.push_back(divisor.convert_to<uint64_t>());
  }
  return divisors;
}

void soup(Call& call) {
  const Arguments& args = call.args;
  const auto seed = args.count_option("seed", kMaxUnsigned);
  const Soup soup{*args.area(), density_of(args), seed ? *seed : std::random_device()(),
                  multiples_of(args)};
  const auto apply = [soup](const World& world, const Budget& budget) {
    return revised(edit_within(
        world, {&soup.area, 1}, [&](const Board& board) { return fill(board, soup, budget); },
        budget));
  };
  call.submit(Edit{apply, is_slow(soup.area)},
              [seed = soup.seed](const Responder& respond, Outcome& outcome) {
                Record record = edit_record(outcome);
                record.push_back({"seed", Count(seed)});
                respond(std::move(record));
              });
}

std::optional<Rule> rule_option(const Arguments& args) {
  const auto text = args.option("rule");
  return text ? std::optional(parse_rule(*text)) : std::nullopt;
}

void load(Call& call) {
  const auto about = std::make_shared<Record>();
  auto apply = [data = std::move(call.args[0]), rule = rule_option(call.args), about](
                   const World& /*world*/, const Budget& budget) {
    Pattern pattern = read_pattern(data, {budget, rule});
    *about = {{"format", std::string(pattern.format)}};
    if (pattern.marks_dropped) about->push_back({"note", std::string(kMarksDropped)});
    return Revised{std::move(pattern.world), 0, std::make_shared<Notes>(std::move(pattern.notes))};
  };
  // A few bytes can describe a great many cells, so a pattern always counts as slow.
  call.submit(Edit{std::move(apply), true}, [name = call.session.universe, about](
                                                const Responder& respond, Outcome& outcome) {
    respond.compute(effort_to_describe(outcome.after->world), [name, about, after = outcome.after] {
      Record record = status_record(name, *after);
      record.insert(record.end(), about->begin(), about->end());
      return record;
    });
  });
}

void paste(Call& call) {
  Arguments& args = call.args;
  // `<<END` and `redis-cli -x` put the pattern last.
  const bool data_last = parse_signed(args[0]).has_value();
  const Point corner = args.point(data_last ? 0 : 1);
  auto apply = [data = std::move(args[data_last ? 2 : 0]), corner,
                transform = parse_transform(args.option("transform").value_or("identity"))](
                   const World& world, const Budget& budget) {
    const Board cells = read_pattern(data, {budget, {}, world.rule().states}).world.flat(budget);
    const Box box = cells.box();
    const Box area = Box::at(corner.x, corner.y, (transform.transpose ? box.y : box.x).size(),
                             (transform.transpose ? box.x : box.y).size());
    return revised(edit_within(
        world, {&area, 1},
        [&](const Board& board) { return paste(board, cells, corner, transform, budget); },
        budget));
  };
  submit_edit(call, {std::move(apply), true});
}

void rule(Call& call) {
  const auto apply = [rule = parse_rule(call.args[0])](const World& world, const Budget& budget) {
    return Revised{with_rule(world, rule, budget)};
  };
  call.submit_for_status(Edit{apply, true});
}

void engine(Call& call) {
  const auto keep = [](const World& world, const Budget& budget) {
    return Revised{world.as<Quadtree>() ? world : world.flat(budget)};
  };
  call.submit_for_status(Edit{keep, false, call.services.tree.make_engine(call.args[0])});
}

constexpr std::string_view kPoints = "X Y [X Y ...]";
constexpr std::string_view kAsSow = "as `sow`";

constexpr auto kCommands = std::to_array<Command>({
    {"sow", "X Y [X Y ...] [state=1]",
     "Brings cells to life, or to another state of a Generations rule.",
     "`generation population changed revision`", sow, 2, kAnyNumber, Lane::edits},
    {"reap", kPoints, "Kills cells.", kAsSow, reap, 2, kAnyNumber, Lane::edits},
    {"toggle", kPoints, "Flips cells.", kAsSow, toggle, 2, kAnyNumber, Lane::edits},
    {"wipe", "[X Y W H]", "Kills every cell, or those of an area.", kAsSow, wipe, 0, 4,
     Lane::edits},
    {"soup", "X Y W H [density=0.5] [seed=N] [multiples=A,B]",
     "Replaces an area with random cells; a seed gives the same ones on every machine. With "
     "`multiples`, cell number i, counted row by row from 0, lives if one of them divides i.",
     "as `sow`, and `seed`", soup, 4, 4, Lane::edits},
    {"load", "DATA [rule=R]",
     "Replaces the cells, rule and generation with those of a pattern: a file's contents, or a "
     "built-in name such as `glider`. `rule` overrides the pattern's own.",
     "as `status`, `format`, and perhaps a `note`", load, 1, 1, Lane::edits},
    {"paste", "DATA X Y [transform=T]",
     "Adds a pattern with the top-left of its box at X Y; DATA may also come last. T is `rot90` "
     "(clockwise), `rot180`, `rot270`, `flip_x`, `flip_y`, `swap_xy` or `swap_xy_flip`.",
     kAsSow, paste, 3, 3, Lane::edits},
    {"rule", "RULE",
     "Changes the rule and the grid, keeping the cells. Refused if some would be off the grid.",
     "as `status`", rule, 1, 1, Lane::edits},
    {"engine", "NAME",
     "Changes the engine to `auto`, `tiles`, `hashlife` or `cells`, keeping the cells.",
     "as `status`", engine, 1, 1, Lane::edits},
});

}  // namespace

CommandGroup edit_commands() { return {"Editing", kCommands}; }

}  // namespace lifed
