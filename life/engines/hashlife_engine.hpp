#pragma once

#include "life/engines/engine.hpp"
#include "life/hashlife/hashlife.hpp"

namespace lifed {

/// The whole unbounded plane is one patch, 0,0, which HashLife steps. Patch 0,1 helps it.
class HashLifeEngine final : public Engine {
 public:
  /// Whether a round should give up, given the seconds that it has taken and the generations that
  /// it will have gone when its current step is done.
  using Deadline = std::function<bool(double seconds, const Count& generations)>;

  HashLifeEngine(std::shared_ptr<TableMemory> memory, int threads);

  std::string_view name(const World& /*world*/) const override { return "hashlife"; }
  World adopt(const World& world, const Budget& budget) const override;
  std::unique_ptr<Round> plan(const World& world, const Count& wanted) const override {
    return plan(world, wanted, {});
  }
  ReapAndSowLists patches_to_reap_and_sow(const World& before, const World& after) const override;

  /// A round that gives up before its first step leaves the world as it was.
  std::unique_ptr<Round> plan(const World& world, const Count& wanted, Deadline deadline) const;

  static bool can_step(const Rule& rule) { return rule.grid == Grid() && rule.range() == 1; }

  /// Frees the tables if the world is empty.
  void tidy(const World& world) const;

  struct SharedTable;

 private:
  /// Never more than the tiles engine has for the same world, so that `auto` can use its actors.
  size_t patch_count(const World& world) const;

  std::shared_ptr<SharedTable> shared_table_;
  int threads_;
};

}  // namespace lifed
