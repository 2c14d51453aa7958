#pragma once

#include "life/rules/automaton.hpp"

namespace lifed {

/// An automaton whose kernels call `next_state` for each cell. A new family can derive from this,
/// and give only its spelling, its states and `next_state`. It then runs on every engine, exactly
/// but slowly, and has something to test its own kernels against.
class CellByCellAutomaton : public Automaton {
 public:
  Region step_window(const Window& window) const override;
  LeafKernel leaf_kernel() const override;
  int cost() const override { return 1000; }
};

}  // namespace lifed
