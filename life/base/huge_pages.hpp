#pragma once

#include <sys/mman.h>

#include <cstdint>

namespace lifed {

/// Asks Linux to back a large string or vector with huge pages, which fault 512 times less often
/// and spare the TLB. Call it after reserving the capacity and before using it.
template <class Container>
void prefer_huge_pages([[maybe_unused]] Container& container) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kPage = size_t{2} << 20;
  char* begin = reinterpret_cast<char*>(container.data());
  const size_t bytes = container.capacity() * sizeof(*container.data());
  const size_t skipped = -reinterpret_cast<uintptr_t>(begin) % kPage;
  if (bytes >= skipped + kPage)
    madvise(begin + skipped, (bytes - skipped) / kPage * kPage, MADV_HUGEPAGE);
#endif
}

}  // namespace lifed
