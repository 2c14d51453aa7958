#pragma once

#include <cstdint>
#include <span>

namespace lifed {

/// Returns the 64 bits that start at bit `offset` of `bits`. Bits outside the span read as 0.
inline uint64_t word_at(std::span<const uint64_t> bits, int64_t offset) {
  const auto word = [bits](int64_t i) { return i >= 0 && i < std::ssize(bits) ? bits[i] : 0; };
  const int shift = static_cast<int>(offset & 63);
  const uint64_t low = word(offset >> 6) >> shift;
  return shift == 0 ? low : low | word((offset >> 6) + 1) << (64 - shift);
}

}  // namespace lifed
