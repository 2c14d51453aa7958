// The bit-sliced kernel for rules of range 1, which steps windows and leaves by a family's *logic*.
//
// A file that Highway compiles for each instruction set includes this in its namespace for that
// set, so the -inl.hpp files have no include guards and no namespaces. It then calls `visit_window`
// or `step_leaves` with a logic class such as `ConwayLogic`.
// life/families/life_like/count_kernels.cpp is a short example.

namespace hn = hwy::HWY_NAMESPACE;

#undef LIFED_LOGIC
#undef LIFED_LAMBDA
#define LIFED_LOGIC HWY_INLINE
#define LIFED_LAMBDA HWY_ATTR __attribute__((always_inline))

// clang-format off
#include "life/kernel/rule_logic-inl.hpp"
#include "life/kernel/ages-inl.hpp"
#if HWY_TARGET <= HWY_AVX3 || HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
#include "life/kernel/wide_row-inl.hpp"
#else
#include "life/kernel/half_row-inl.hpp"
#endif
#include "life/kernel/step_run-inl.hpp"
#include "life/kernel/ship_detector-inl.hpp"
#include "life/kernel/sparse_visit-inl.hpp"
#include "life/kernel/leaf-inl.hpp"
// clang-format on

/// Steps a window, and returns its own region. `kMayAge` is false if the logic is only ever used
/// for two states, which saves compiling the rest.
template <bool kMayAge, class Logic>
Region visit_window(const Window& window, const Logic& logic) {
  return with_scratch(window.rule.planes(), [&](Scratch& scratch) HWY_ATTR {
    if constexpr (kMayAge) {
      if (window.rule.states() > 2)
        return SparseVisit<Logic, true, true>(window, logic, scratch).run();
    }
    return window.has_dead_edge() ? SparseVisit<Logic, true>(window, logic, scratch).run()
                                  : SparseVisit<Logic, false>(window, logic, scratch).run();
  });
}
