#pragma once

#include <array>
#include <string_view>
#include <vector>

// Which of Highway's compiled targets runs. Highway's own chooser is in its shared library, whose
// start-up calibrates a timer for 3 ms: a tenth of a short `lifed run`.

namespace lifed {

/// The instruction sets that the kernels are built for, best first.
enum class Simd { avx512, avx2, sse4, portable };

std::string_view to_string(Simd simd);

/// The instruction sets that this processor has, best first.
std::vector<Simd> supported_simd();

/// The instruction set in use. It starts as the best; tests change it while no kernel is running.
inline Simd& current_simd() {
  static Simd current = supported_simd().front();
  return current;
}

/// The build of `FUNCTION` for the current target, in a file that Highway compiles for each.
#define LIFED_DISPATCH(FUNCTION)                                                        \
  choose_build<decltype(&HWY_STATIC_DISPATCH(FUNCTION))>(                               \
      {HWY_CHOOSE_AVX3(FUNCTION), HWY_CHOOSE_AVX2(FUNCTION), HWY_CHOOSE_SSE4(FUNCTION), \
       &HWY_STATIC_DISPATCH(FUNCTION)})

template <class Function>
Function choose_build(const std::array<Function, 4>& builds) {
  const Function chosen = builds[static_cast<size_t>(current_simd())];
  return chosen != nullptr ? chosen : builds.back();
}

}  // namespace lifed
