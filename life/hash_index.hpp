#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "life/huge_pages.hpp"

namespace lifed {

/// Finds the number of a square from its hash. A slot holds both, so a search looks at a square
/// only when it has almost surely found it, and growing looks at none. It must stay at most half
/// full.
class HashIndex {
 public:
  struct Slot {
    uint32_t hash = 0;
    uint32_t id = 0;  ///< 0 marks a free slot.
  };

  void prefetch(uint32_t hash) const { __builtin_prefetch(&slots_[home(hash)]); }

  /// The number that a search will most likely find, or 0.
  uint32_t guess(uint32_t hash) const {
    const Slot& slot = slots_[home(hash)];
    return slot.hash == hash ? slot.id : 0;
  }

  /// The slot whose number `matches`, or else the free one where it belongs.
  template <class Matches>
  [[gnu::always_inline]] Slot& find(uint32_t hash, Matches matches) {
    for (size_t i = home(hash);; i = (i + 1) & mask_) {
      Slot& slot = slots_[i];
      if (slot.id == 0 || (slot.hash == hash && matches(slot.id))) return slot;
    }
  }

  /// `size` is a power of two.
  void resize(size_t size) {
    const std::vector<Slot> old = std::exchange(slots_, {});
    slots_.reserve(size);
    prefer_huge_pages(slots_);
    slots_.resize(size);
    mask_ = size - 1;
    for (const Slot& slot : old) {
      if (slot.id != 0) find(slot.hash, [](uint32_t /*id*/) { return false; }) = slot;
    }
  }

  void clear() { slots_.assign(slots_.size(), {}); }

 private:
  size_t home(uint32_t hash) const { return hash * (mask_ + 1) >> 32; }

  std::vector<Slot> slots_;
  size_t mask_ = 0;
};

}  // namespace lifed
