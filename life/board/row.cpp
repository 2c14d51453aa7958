#include "life/board/row.hpp"

namespace lifed {
namespace {

// A column's number has three octal digits. A plain row reads them as (word, byte, bit), and a
// stored row reads them as (byte, bit, word). Two transpositions of 8 x 8 turn one order into the
// other, and each is its own inverse.

/// Transposes each word as 8 x 8 bits: bit j of byte i swaps with bit i of byte j.
void transpose_bits(PlainRow& words) {
  for (uint64_t& word : words) {
    const auto exchange = [&word](uint64_t mask, int distance) {
      const uint64_t differing = (word ^ (word >> distance)) & mask;
      word ^= differing ^ (differing << distance);
    };
    exchange(0x00aa00aa00aa00aa, 7);
    exchange(0x0000cccc0000cccc, 14);
    exchange(0x00000000f0f0f0f0, 28);
  }
}

/// Transposes the row as 8 x 8 bytes: byte j of word i swaps with byte i of word j.
void transpose_bytes(PlainRow& words) {
  const auto exchange = [&words](uint64_t mask, int distance) {
    for (int low = 0; low < Row::kWords; ++low) {
      if ((low & distance) != 0) continue;
      const uint64_t differing = ((words[low] >> (8 * distance)) ^ words[low + distance]) & mask;
      words[low] ^= differing << (8 * distance);
      words[low + distance] ^= differing;
    }
  };
  exchange(0x00ff00ff00ff00ff, 1);
  exchange(0x0000ffff0000ffff, 2);
  exchange(0x00000000ffffffff, 4);
}

}  // namespace

constexpr std::array<Row, kWindowSide + 1> detail::kColumnsBefore = [] {
  std::array<Row, kWindowSide + 1> table{};
  for (int column = 0; column < kWindowSide; ++column) {
    table[column + 1] = table[column];
    table[column + 1].words[Row::word_of(column)] |= uint64_t{1} << (column / 8);
  }
  return table;
}();

Row Row::from_plain(const PlainRow& plain) {
  PlainRow turned = plain;
  transpose_bits(turned);
  transpose_bytes(turned);
  Row row;
  for (int column = 0; column < kWords; ++column) row.words[word_of(column)] = turned[column];
  return row;
}

PlainRow Row::to_plain() const {
  PlainRow plain;
  for (int column = 0; column < kWords; ++column) plain[column] = words[word_of(column)];
  transpose_bytes(plain);
  transpose_bits(plain);
  return plain;
}

int Row::first() const {
  int first = kWindowSide;
  for (int column = 0; column < kWords; ++column) {
    first = std::min(first, column + 8 * std::countr_zero(words[word_of(column)]));
  }
  return first;
}

int Row::last() const {
  int last = 0;
  for (int column = 0; column < kWords; ++column) {
    last = std::max(last, column + 8 * (63 - std::countl_zero(words[word_of(column)])));
  }
  return last;
}

}  // namespace lifed
