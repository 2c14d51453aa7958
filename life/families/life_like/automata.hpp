#pragma once

#include "life/families/life_like/transitions.hpp"
#include "life/rules/automaton.hpp"

namespace lifed::life_like {

/// The base of the Life-like family's two automata. It spells the rule, and ages cells under
/// Generations.
class TwoStateOrGenerations : public Automaton {
 public:
  explicit TwoStateOrGenerations(int states) : states_(states) {}

  int states() const final { return states_; }
  std::string spelling() const final;
  int next_state(const Neighbourhood& cells) const final;

 private:
  virtual Transitions::Spelling parts_of_spelling() const = 0;
  /// Whether the centre of `block` is born or survives. The block's bits are the cells in state 1.
  virtual bool lives(Block block) const = 0;

  int states_;
};

/// A rule that depends only on how many of the eight neighbours are alive.
class CountAutomaton final : public TwoStateOrGenerations {
 public:
  CountAutomaton(NeighbourCounts counts, int states)
      : TwoStateOrGenerations(states), counts_(counts) {}

  bool is_conway() const { return states() == 2 && counts_ == kConwayCounts; }

  Region step_window(const Window& window) const override;
  LeafKernel leaf_kernel() const override;
  bool has_symmetry(const Symmetry& symmetry) const override {
    return symmetry.of_block(kMoore) == kMoore;
  }
  int cost() const override { return is_conway() ? 1 : 2; }
  std::optional<NeighbourCounts> counts() const override { return counts_; }

 private:
  Transitions::Spelling parts_of_spelling() const override;
  bool lives(Block block) const override;

  NeighbourCounts counts_;
};

/// A rule that also depends on which neighbours are alive.
class ShapeAutomaton final : public TwoStateOrGenerations {
 public:
  ShapeAutomaton(Transitions transitions, int states)
      : TwoStateOrGenerations(states), transitions_(std::move(transitions)) {}

  const Transitions& transitions() const { return transitions_; }

  Region step_window(const Window& window) const override;
  LeafKernel leaf_kernel() const override;
  Block neighbours() const override { return transitions_.neighbours; }
  bool has_symmetry(const Symmetry& symmetry) const override;
  int cost() const override { return 5; }

 private:
  Transitions::Spelling parts_of_spelling() const override { return transitions_.spelling; }
  bool lives(Block block) const override { return transitions_.table[block]; }

  Transitions transitions_;
};

}  // namespace lifed::life_like
