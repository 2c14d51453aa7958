#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "life/base/huge_pages.hpp"

namespace lifed {

/// Finds a square's id from its hash, by open addressing with linear probing.
///
/// Searches land all over the index, so it is kept small for the sake of the cache. A slot is 32
/// bits, and is 0 if it is empty:
///
///     31                     log2(room)                     0
///     | tag: bits of the square's hash | the square's id    |
///
/// The tag lets a search pass most wrong slots without loading their squares. There are two slots
/// for each possible id, so the index is at most half full. Threads may search and insert at the
/// same time.
class HashIndex {
 public:
  using Slot = uint32_t;
  static constexpr size_t kSlotsPerId = 2;

  void prefetch(uint64_t hash) const { __builtin_prefetch(&slots_[home(hash)]); }

  /// Returns the id that a search will most likely find, or 0. It serves to prefetch the square.
  uint32_t guess(uint64_t hash) {
    const uint32_t id =
        std::atomic_ref(slots_[home(hash)]).load(std::memory_order_relaxed) ^ tag(hash);
    return id < room_ ? id : 0;
  }

  /// Returns the id for which `matches(id)` is true. If there is none, it inserts and returns the
  /// id from `make()`, which may return 0 to give up. If another thread fills the slot first,
  /// `unmake()` is called to take that id back, and the search goes on.
  template <class Matches, class Make, class Unmake>
  [[gnu::always_inline]] uint32_t find_or_add(uint64_t hash, Matches matches, Make make,
                                              Unmake unmake) {
    for (size_t i = home(hash);; i = (i + 1) & mask_) {
      const std::atomic_ref place(slots_[i]);
      Slot slot = place.load(std::memory_order_acquire);
      if (slot == 0) {
        const uint32_t id = make();
        if (id == 0 || place.compare_exchange_strong(slot, tag(hash) | id)) return id;
        unmake();
      }
      if (const uint32_t id = slot ^ tag(hash); id < room_ && matches(id)) return id;
    }
  }

  /// Empties the index and sizes it for ids below `room`, which is a power of two. Then it inserts
  /// each id from 1 to `count` - 1 for which `hash_of(id)` returns a hash. No other thread may be
  /// using the index.
  template <class HashOf>
  void rebuild(size_t room, size_t count, HashOf hash_of) {
    if (room != room_) {
      slots_ = std::vector<Slot>();
      slots_.reserve(kSlotsPerId * room);
      prefer_huge_pages(slots_);
    }
    slots_.assign(kSlotsPerId * room, 0);
    room_ = static_cast<uint32_t>(room);
    mask_ = slots_.size() - 1;
    shift_ = std::countl_zero(mask_);
    // Ids are inserted in batches, so that their cache misses overlap.
    std::array<std::pair<uint64_t, uint32_t>, 64> batch;
    for (uint32_t next = 1; next < count;) {
      size_t size = 0;
      for (; size < batch.size() && next < count; ++next) {
        const std::optional<uint64_t> hash = hash_of(next);
        if (!hash) continue;
        prefetch(*hash);
        batch[size++] = {*hash, next};
      }
      for (const auto& [hash, id] : std::span(batch).first(size)) {
        size_t i = home(hash);
        while (slots_[i] != 0) i = (i + 1) & mask_;
        slots_[i] = tag(hash) | id;
      }
    }
  }

 private:
  size_t home(uint64_t hash) const { return hash >> shift_; }
  Slot tag(uint64_t hash) const { return static_cast<Slot>(hash) & -room_; }

  std::vector<Slot> slots_;
  size_t mask_ = 0;
  int shift_ = 0;
  uint32_t room_ = 0;
};

}  // namespace lifed
