// Prints the most cell updates a second that this machine's vector units allow: its rate of logic
// operations, on all threads, times the bits in a vector, over the operations that a word needs.

#include <chrono>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/ceiling.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace lifed::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Runs `rounds` rounds of twelve independent vector operations, and returns how many cell updates
/// that many operations could compute.
double spin(int64_t rounds) {
  const hn::ScalableTag<uint64_t> tag;
  const auto mask = hn::Set(tag, static_cast<uint64_t>(rounds));
  const auto flip = [mask](auto&... values) HWY_ATTR {
    const auto one = [mask](auto& value) HWY_ATTR {
      value = hn::Xor(value, mask);
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
      asm volatile("" : "+v"(value.raw));
#else
      asm volatile("" : "+m"(value));
#endif
    };
    (one(values), ...);
  };
  const auto loop = [&](auto... values) HWY_ATTR {
    for (int64_t i = 0; i < rounds; ++i) flip(values...);
    return sizeof...(values);
  };
  const size_t each = loop(mask, mask, mask, mask, mask, mask, mask, mask, mask, mask, mask, mask);
  const size_t bits = 64 * hn::Lanes(tag);
  const double operations_for_a_word = bits == 512 ? 10 : 19;  // AVX-512 has three-input logic.
  return static_cast<double>(rounds * each * bits) / operations_for_a_word;
}

}  // namespace lifed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lifed {

HWY_EXPORT(spin);

double cells_a_second(size_t threads) {
  constexpr int64_t kRounds = 200'000'000;
  const double cells = HWY_DYNAMIC_DISPATCH(spin)(1) * kRounds * static_cast<double>(threads);
  const auto start = std::chrono::steady_clock::now();
  std::vector<std::jthread> all(threads);
  for (auto& thread : all) thread = std::jthread(HWY_DYNAMIC_DISPATCH(spin), kRounds);
  all.clear();
  return cells / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace lifed

int main(int argc, char** argv) {
  std::printf("%.0f\n", lifed::cells_a_second(argc > 1 ? std::stoul(argv[1]) : 1));
}
#endif
