// Fuzzes the pattern readers. Any input must either be refused, or give a pattern that is unchanged
// by being written and read again.

#include "formats/pattern.hpp"

#include "life/base/refusal.hpp"
#include "life/views/digest.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace lifed;
  const Budget budget{size_t{1} << 20};
  Pattern pattern;
  std::string written;
  const auto refusal = refusal_of([&] {
    pattern = read_pattern({data, size}, {budget, {}});
    written = write_pattern(pattern.world, size % 2 == 0 ? "rle" : "mc", pattern.notes, budget);
  });
  if (!refusal && digest(read_pattern(written).world, {}) != digest(pattern.world, {}))
    std::abort();
  return 0;
}
