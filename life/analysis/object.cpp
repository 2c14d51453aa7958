#include "life/analysis/object.hpp"

#include <fmt/format.h>

#include "life/board/editor.hpp"
#include "life/engines/engine.hpp"
#include "life/engines/tiles_engine.hpp"

namespace lifed {
namespace {

constexpr Wide kLongestEncodedSide = 256;
constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuvwxyz";

void put_gap(std::string& code, size_t columns) {
  for (; columns > 39; columns -= 39) code += "yz";
  code +=
      columns < 4 ? std::array{"", "0", "w", "x"}[columns] : std::string{'y', kDigits[columns - 4]};
}

/// The rotations and reflections under which a rule is the same: the square's eight, the hexagon's
/// twelve, or as few as one for a MAP.
std::vector<Symmetry> symmetries_of(const Rule& rule) {
  constexpr std::array<Point, 4> kSquareSteps{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  std::vector<Point> steps(std::from_range, kSquareSteps);
  if (rule.neighbours() == kHexagonal) steps.insert(steps.end(), {{1, 1}, {-1, -1}});
  std::vector<Symmetry> symmetries;
  for (const Point right : steps) {
    for (const Point down : steps) {
      if (const Symmetry map{right, down}; rule.automaton().has_symmetry(map))
        symmetries.push_back(map);
    }
  }
  return symmetries;
}

/// Encodes a shape, under `symmetry`, in the extended Wechsler format of apgcodes: strips of five
/// rows, with a layer for each plane. Returns an empty string if the shape is too large.
std::string encode(Shape shape, const Symmetry& symmetry, int planes) {
  for (LiveCell& cell : shape) cell.at = symmetry(cell.at);
  const Box box = box_of(shape);
  if (std::max(box.x.size(), box.y.size()) > kLongestEncodedSide) return {};
  const auto width = static_cast<size_t>(box.x.size());
  const auto strips = static_cast<size_t>((box.y.size() + 4) / 5);
  std::string code;
  for (int plane = 0; plane < planes; ++plane) {
    std::vector<uint8_t> columns(width * strips);
    for (const auto& [at, state] : shape) {
      const auto x = static_cast<size_t>(at.x - box.x.first);
      const auto y = static_cast<size_t>(at.y - box.y.first);
      columns[y / 5 * width + x] |= plane_bit(state, plane) << (y % 5);
    }
    for (size_t i = 0, gap = 0; i < columns.size(); ++i, ++gap) {
      if (i % width == 0) {
        code += i == 0 ? '_' : 'z';
        gap = 0;
      }
      if (columns[i] == 0) continue;
      put_gap(code, std::exchange(gap, -1));
      code += kDigits[columns[i]];
    }
  }
  return code;
}

}  // namespace

Shape shape_of(const Board& board) {
  Shape shape;
  shape.reserve(board.population());
  scan(board, board.grid().box(), [&](const Strip& strip) {
    strip.for_each_cell([&](Point at) { shape.push_back({at, strip.state(at)}); });
  });
  return shape;
}

Board board_of(const Shape& shape, const Rule& rule) {
  Editor editor(Board(rule), {});
  for (const auto& [at, state] : shape) editor.set(at.x, at.y, state);
  return std::move(editor).finish().board;
}

Box box_of(const Shape& shape) {
  Box box;
  for (const LiveCell& cell : shape) box = box | Box::at(cell.at.x, cell.at.y, 1, 1);
  return box;
}

Shape moved(Shape shape, Point by) {
  for (LiveCell& cell : shape)
    cell.at = {static_cast<int64_t>(Wide{cell.at.x} + by.x),
               static_cast<int64_t>(Wide{cell.at.y} + by.y)};
  return shape;
}

Shape at_origin(const Shape& shape) {
  const Point first = shape.front().at;
  return moved(shape, {static_cast<int64_t>(-Wide{first.x}), static_cast<int64_t>(-Wide{first.y})});
}

Board later(const Board& board, const Count& generations, const Budget& budget) {
  static const EnginePtr engine = make_tiles_engine(1);
  return advance(*engine, board, generations, budget).flat();
}

std::optional<Motion> find_motion(const Board& board, uint64_t limit, const Budget& budget,
                                  const ProgressListener& on_progress) {
  const Box box = board.box();
  const Grid& grid = board.grid();
  std::optional<Shape> shape;
  Board next = board;
  for (uint64_t period = 1; period <= limit && next.population() != 0; ++period) {
    if (on_progress) on_progress(static_cast<double>(period) / static_cast<double>(limit));
    next = later(next, 1, budget);
    if (next.population() != board.population()) continue;
    const Box now = next.box();
    if (now.x.size() != box.x.size() || now.y.size() != box.y.size()) continue;
    const Point move{static_cast<int64_t>(now.x.first - box.x.first),
                     static_cast<int64_t>(now.y.first - box.y.first)};
    // A pattern that moves towards a dead edge or a seam cannot go on moving in the same way.
    const auto has_edge = [](const Axis& axis) { return axis.bounded() && !axis.wraps(); };
    if ((move.x != 0 && has_edge(grid.x)) || (move.y != 0 && has_edge(grid.y))) continue;
    budget.check(4 * sizeof(LiveCell) * board.population());
    if (!shape) shape = shape_of(board);
    if (shape_of(next) == moved(*shape, move)) return Motion{period, move};
  }
  return std::nullopt;
}

std::string apgcode(const Board& board, const Motion& motion, const Budget& budget) {
  const bool still = motion.period == 1 && !motion.moves();
  const std::string kind = fmt::format("{}{}",
                                       still            ? 's'
                                       : motion.moves() ? 'q'
                                                        : 'p',
                                       still ? board.population() : motion.period);
  const Rule& rule = board.rule();
  const std::vector<Symmetry> symmetries = symmetries_of(rule);
  std::string best;
  Board phase = board;
  for (uint64_t i = 0; i < motion.period; ++i, phase = later(phase, 1, budget)) {
    const Box box = phase.box();
    // A turn of the hexagonal grid can halve a side, but no more.
    if (std::max(box.x.size(), box.y.size()) > 2 * kLongestEncodedSide) continue;
    const Shape shape = at_origin(shape_of(phase));
    for (const Symmetry& symmetry : symmetries) {
      const std::string code = encode(shape, symmetry, rule.planes());
      if (code.empty()) continue;
      if (best.empty() || code.size() < best.size() || (code.size() == best.size() && code < best))
        best = code;
    }
  }
  return best.empty() ? "ov_" + kind : 'x' + kind + best;
}

}  // namespace lifed
