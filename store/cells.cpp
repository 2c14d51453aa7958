#include "store/cells.hpp"

#include <cstring>

#include "life/limits.hpp"

namespace lifed::store {
namespace {

static_assert(std::endian::native == std::endian::little, "cells are copied as bytes");

enum Kind { kRows, kLeaves, kNodes };

constexpr size_t kPieceBytes = limits::kMebibyte;
constexpr size_t kLongestRun = 64;
static_assert(sizeof(PlainRow) == kLongestRun);

std::string_view bytes_of(const auto& cells) {
  return {reinterpret_cast<const char*>(cells.data()), sizeof(cells)};
}

/// Starts a new piece, with the same opening, whenever one is full.
class Pieces {
 public:
  Pieces(Writer opening, const Budget& budget, const PieceSink& sink)
      : opening_(std::move(opening)), out_(opening_), budget_(budget), sink_(sink) {}

  bool fresh() const { return out_.size() == opening_.size(); }
  Writer& next() {
    if (out_.size() >= kPieceBytes) flush();
    return out_;
  }
  void flush() {
    budget_.spend(0);
    if (!fresh()) sink_(out_.pack());
    out_ = opening_;
  }

 private:
  Writer opening_;
  Writer out_;
  const Budget& budget_;
  const PieceSink& sink_;
};

void write_rows(const Board& board, Pieces pieces) {
  Wide last_x = 0;
  Wide last_y = 0;
  scan(board, board.grid().box(), [&](const Strip& strip) {
    Writer& out = pieces.next();
    if (pieces.fresh()) last_x = last_y = 0;
    const size_t first = bytes_of(strip.bits).find_first_not_of('\0');
    const size_t size = bytes_of(strip.bits).find_last_not_of('\0') + 1 - first;
    const Wide x = strip.x + 8 * first;
    out.number(x - std::exchange(last_x, x)).number(strip.y - std::exchange(last_y, strip.y));
    out.text(bytes_of(strip.bits).substr(first, size));
    for (const PlainRow& age : strip.ages) out.raw(bytes_of(age).substr(first, size));
  });
  pieces.flush();
}

void write_tree(const Quadtree::Squares& squares, const Budget& budget, const PieceSink& sink) {
  Pieces leaves(Writer().number(kLeaves), budget, sink);
  for (const Quadtree::Leaf& plane : squares.leaves) leaves.next().raw(bytes_of(plane));
  leaves.flush();
  int level = Quadtree::kLeafLevel;
  for (const auto& all : squares.levels) {
    Pieces nodes(Writer().number(kNodes).number(++level), budget, sink);
    for (const auto [nw, ne, sw, se] : all)
      nodes.next().number(nw).number(ne).number(sw).number(se);
    nodes.flush();
  }
}

}  // namespace

void write_pieces(const World& world, const Budget& budget, const PieceSink& sink) {
  if (const QuadtreePtr tree = world.as<Quadtree>())
    return write_tree(tree->squares(), budget, sink);
  write_rows(world.flat(budget), {Writer().number(kRows), budget, sink});
}

Assembler::Assembler(const Rule& rule, const Count& generation, const Budget& budget)
    : blank_(rule, generation),
      budget_(budget),
      editor_(blank_, budget),
      squares_{rule.planes(), {}, {}} {}

void Assembler::add(std::string_view piece) {
  Reader in(piece);
  switch (in.number()) {
    case kRows: return add_rows(in);
    case kLeaves: add_leaves(in); break;
    case kNodes: add_nodes(in); break;
    default: refuse_damaged("a piece is of no known kind");
  }
  budget_.spend(tree_bytes_);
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
      std::make_shared<Quadtree>(blank_.rule(), blank_.generation(), std::move(squares_)));
}

}  // namespace lifed::store
