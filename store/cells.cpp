#include "store/cells.hpp"

#include <cstring>

namespace lifed::store {
namespace {

static_assert(std::endian::native == std::endian::little, "cells are copied as bytes");

enum Kind { kRows, kLeaves, kNodes };

constexpr size_t kLongestRun = 64;
static_assert(sizeof(PlainRow) == kLongestRun);

std::string_view bytes_of(const auto& cells) {
  return {reinterpret_cast<const char*>(cells.data()), sizeof(cells)};
}

/// Collects items into pieces. When a piece is full it goes to the sink, and the next piece starts
/// with the same `opening`.
class PieceWriter {
 public:
  PieceWriter(Writer opening, const Budget& budget, const PieceSink& sink)
      : opening_(std::move(opening)), out_(opening_), budget_(budget), sink_(sink) {}

  /// Whether the current piece has no items yet.
  bool fresh() const { return out_.size() == opening_.size(); }
  Writer& next() {
    if (out_.size() >= kPieceBytes) flush();
    return out_;
  }
  void flush() {
    budget_.check(0);
    if (!fresh()) sink_(out_.pack());
    out_ = opening_;
  }

 private:
  Writer opening_;
  Writer out_;
  const Budget& budget_;
  const PieceSink& sink_;
};

void write_tree(const Quadtree::Squares& squares, const Budget& budget, const PieceSink& sink) {
  PieceWriter leaves(Writer().number(kLeaves), budget, sink);
  for (const Quadtree::Leaf& plane : squares.leaves) leaves.next().raw(bytes_of(plane));
  leaves.flush();
  int level = Quadtree::kLeafLevel;
  for (const auto& all : squares.levels) {
    PieceWriter nodes(Writer().number(kNodes).number(++level), budget, sink);
    for (const auto [nw, ne, sw, se] : all)
      nodes.next().number(nw).number(ne).number(sw).number(se);
    nodes.flush();
  }
}

}  // namespace

void write_pieces(const World& world, const Budget& budget, const PieceSink& sink) {
  PieceWriter pieces(Writer().number(kRows), budget, sink);
  Wide last_x = 0;
  Wide last_y = 0;
  const auto write = [&](const Strip& strip) {
    Writer& out = pieces.next();
    if (pieces.fresh()) last_x = last_y = 0;
    const size_t first = bytes_of(strip.bits).find_first_not_of('\0');
    const size_t size = bytes_of(strip.bits).find_last_not_of('\0') + 1 - first;
    const Wide x = strip.x + 8 * first;
    out.number(x - std::exchange(last_x, x)).number(strip.y - std::exchange(last_y, strip.y));
    out.text(bytes_of(strip.bits).substr(first, size));
    for (const PlainRow& age : strip.ages) out.raw(bytes_of(age).substr(first, size));
  };
  const Box all = world.grid().box();
  world.read(
      all, budget,
      {.read_board = [&](const Board& part) { scan(part, all, write); },
       .read_tree = [&](const QuadtreePtr& tree) { write_tree(tree->squares(), budget, sink); }});
  pieces.flush();
}

World assemble(const Pieces& pieces, const Budget& budget) {
  Assembler cells(pieces.blank, budget);
  for (int64_t i = 0; i < pieces.count; ++i) cells.add(pieces.get(i));
  return std::move(cells).finish();
}

std::optional<int64_t> first_row(std::string_view piece) {
  Reader in(piece);
  if (in.number() != kRows) return std::nullopt;
  in.wide();
  return in.number();
}

Assembler::Assembler(const Board& start, const Budget& budget)
    : start_(start),
      budget_(budget),
      editor_(start_, budget),
      squares_{start.rule().planes(), {}, {}} {}

void Assembler::add(std::string_view piece) {
  Reader in(piece);
  switch (in.number()) {
    case kRows: return add_rows(in);
    case kLeaves: add_leaves(in); break;
    case kNodes: add_nodes(in); break;
    default: refuse_damaged("a piece is of no known kind");
  }
  budget_.check(tree_bytes_);
}

void Assembler::add_rows(Reader& in) {
  for (Wide x = 0, y = 0; !in.done();) {
    x += in.wide();
    y += in.wide();
    const auto size = in.number<size_t>();
    if (size > kLongestRun) refuse_damaged("a run of cells is too long");
    Strip strip{x, 0, {}};
    for (int plane = 0; plane < squares_.planes; ++plane) {
      PlainRow& bits = plane == 0 ? strip.bits : strip.ages.emplace_back();
      std::memcpy(bits.data(), in.raw(size).data(), size);
    }
    editor_.paint(x, y, strip);
  }
  editor_.poll();
}

void Assembler::add_leaves(Reader& in) {
  for (constexpr size_t kSize = sizeof(Quadtree::Leaf); !in.done(); tree_bytes_ += kSize)
    std::memcpy(squares_.leaves.emplace_back().data(), in.raw(kSize).data(), kSize);
}

void Assembler::add_nodes(Reader& in) {
  const auto level = in.number<int>();
  auto& levels = squares_.levels;
  if (level == squares_.level() + 1) levels.emplace_back();
  if (levels.empty() || level != squares_.level()) refuse_damaged("a tree lacks a level");
  const size_t below =
      levels.size() == 1 ? squares_.leaves.size() / squares_.planes : levels.end()[-2].size();
  for (; !in.done(); tree_bytes_ += sizeof(Quadtree::Node)) {
    for (Quadtree::Id& quarter : levels.back().emplace_back()) {
      quarter = in.number<Quadtree::Id>();
      if (quarter >= below) refuse_damaged("a tree lacks a square");
    }
  }
}

World Assembler::finish() && {
  if (squares_.levels.empty()) return std::move(editor_).finish().board;
  return world_of(
      std::make_shared<Quadtree>(start_.rule(), start_.generation(), std::move(squares_)));
}

}  // namespace lifed::store
