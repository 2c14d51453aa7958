#include "life/base/simd.hpp"

namespace lifed {

std::string_view to_string(Simd simd) {
  return std::array{"AVX512", "AVX2", "SSE4", "portable"}[static_cast<size_t>(simd)];
}

std::vector<Simd> supported_simd() {
  std::vector<Simd> supported;
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v4")) supported.push_back(Simd::avx512);
  if (__builtin_cpu_supports("x86-64-v3")) supported.push_back(Simd::avx2);
  if (__builtin_cpu_supports("x86-64-v2")) supported.push_back(Simd::sse4);
#endif
  supported.push_back(Simd::portable);
  return supported;
}

}  // namespace lifed
