#include <fmt/compile.h>

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "formats/writers.hpp"

namespace lifed {
namespace {

using Leaf = Quadtree::Leaf;
using Node = Quadtree::Node;
constexpr int kLeafLevel = Quadtree::kLeafLevel;

/// Each function writes a square, unless it has been written, and returns its line's number.
class SquareWriter {
 public:
  SquareWriter(fmt::memory_buffer& text, bool pictures) : text_(text), pictures_(pictures) {}

  uint32_t node(int level, const Node& quarters) {
    fmt::format_to(fmt::appender(text_), FMT_COMPILE("{} {} {} {} {}\n"), level, quarters[0],
                   quarters[1], quarters[2], quarters[3]);
    check_export_size(text_.size());
    return ++lines_;
  }

  /// The part of a leaf whose top-left is at (x, y).
  uint32_t part(std::span<const Leaf> planes, int level, int x, int y) {
    if (level == 0) {
      uint32_t state = planes[0][y] >> x & 1;
      for (size_t plane = 1; plane < planes.size(); ++plane)
        state += (planes[plane][y] >> x & 1) << (plane - 1);
      return state;
    }
    if (level == 3 && pictures_) return picture(planes[0], x, y);
    const int half = 1 << (level - 1);
    Node quarters;
    for (int i = 0; i < 4; ++i)
      quarters[i] = part(planes, level - 1, x + i % 2 * half, y + i / 2 * half);
    if (quarters == Node{}) return 0;
    if (level == kLeafLevel) return node(level, quarters);
    uint32_t& line = small_[level][quarters];
    if (line == 0) line = node(level, quarters);
    return line;
  }

 private:
  uint32_t picture(const Leaf& leaf, int left, int top) {
    uint64_t bits = 0;
    for (int y = 0; y < 8; ++y)
      bits |= uint64_t{static_cast<uint8_t>(leaf[top + y] >> left)} << (8 * y);
    if (bits == 0) return 0;
    uint32_t& line = pictures_written_[bits];
    if (line != 0) return line;
    for (; bits != 0; bits >>= 8) {
      for (unsigned row = bits & 0xff; row != 0; row >>= 1) text_.push_back(".*"[row & 1]);
      text_.push_back('$');
    }
    text_.push_back('\n');
    return line = ++lines_;
  }

  fmt::memory_buffer& text_;
  bool pictures_;
  uint32_t lines_ = 0;
  boost::unordered_flat_map<uint64_t, uint32_t> pictures_written_;
  std::array<boost::unordered_flat_map<Node, uint32_t>, kLeafLevel> small_;
};

}  // namespace

std::string write_macrocell(const Quadtree& tree, const Notes& notes) {
  fmt::memory_buffer text;
  fmt::format_to(fmt::appender(text), "[M2] (lifed)\n#R {}\n#G {}\n{}", to_string(tree.rule()),
                 tree.generation().str(), write_notes(notes));
  SquareWriter writer(text, tree.rule().states == 2);
  tree.fold<uint32_t>(
      [&](std::span<const Leaf> planes) { return writer.part(planes, kLeafLevel, 0, 0); },
      [&](int level, auto... quarters) { return writer.node(level, {quarters...}); });
  return fmt::to_string(text);
}

}  // namespace lifed
