#pragma once

#include <atomic>
#include <cstdint>
#include <utility>
#include <vector>

#include "life/huge_pages.hpp"

namespace lifed {

/// Finds the number of a square from its hash. A slot holds both, so a search looks at a square
/// only when it has almost surely found it, and growing looks at none. It must stay at most half
/// full. Threads may search and insert at the same time.
class HashIndex {
 public:
  /// The hash in the upper half, and the number in the lower. 0 is free.
  using Slot = uint64_t;

  void prefetch(uint32_t hash) const { __builtin_prefetch(&slots_[home(hash)]); }

  /// The number that a search will most likely find, or 0.
  uint32_t guess(uint32_t hash) {
    const Slot slot = std::atomic_ref(slots_[home(hash)]).load(std::memory_order_relaxed);
    return slot >> 32 == hash ? static_cast<uint32_t>(slot) : 0;
  }

  /// The number that `matches`, or else the one that `make` returns, which is inserted unless it is
  /// 0. `make` is called again if another thread takes the slot first.
  template <class Matches, class Make>
  [[gnu::always_inline]] uint32_t find_or_add(uint32_t hash, Matches matches, Make make) {
    for (size_t i = home(hash);; i = (i + 1) & mask_) {
      const std::atomic_ref place(slots_[i]);
      Slot slot = place.load(std::memory_order_acquire);
      if (slot == 0) {
        const uint32_t id = make();
        if (id == 0 || place.compare_exchange_strong(slot, Slot{hash} << 32 | id)) return id;
      }
      if (slot >> 32 == hash && matches(static_cast<uint32_t>(slot)))
        return static_cast<uint32_t>(slot);
    }
  }

  // The rest is for one thread alone.

  void add(uint32_t hash, uint32_t id) {
    size_t i = home(hash);
    while (slots_[i] != 0) i = (i + 1) & mask_;
    slots_[i] = Slot{hash} << 32 | id;
  }

  /// `size` is a power of two.
  void resize(size_t size) {
    std::vector<Slot> old = std::exchange(slots_, {});
    slots_.reserve(size);
    prefer_huge_pages(slots_);
    slots_.resize(size);
    mask_ = size - 1;
    // Packed first, since a branch on whether each is free would go wrong half of the time.
    size_t used = 0;
    for (const Slot slot : old) {
      old[used] = slot;
      used += slot != 0 ? 1 : 0;
    }
    for (size_t i = 0; i < used; ++i) add(old[i] >> 32, static_cast<uint32_t>(old[i]));
  }

  void clear() { slots_.assign(slots_.size(), 0); }

 private:
  size_t home(uint32_t hash) const { return hash * (mask_ + 1) >> 32; }

  std::vector<Slot> slots_;
  size_t mask_ = 0;
};

}  // namespace lifed
