#pragma once

#include "life/engines/engine.hpp"

namespace lifed {

/// Wraps a round, so that the world that it produces is passed through `then`.
inline std::unique_ptr<Round> followed_by(std::unique_ptr<Round> round,
                                          std::function<World(World)> then) {
  struct Followed final : Round {
    std::span<const Point> patches() const override { return inner->patches(); }
    std::unique_ptr<Step> start(size_t index) const override { return inner->start(index); }
    World reduce(std::span<const std::shared_ptr<Step>> steps) const override {
      return then(inner->reduce(steps));
    }

    std::unique_ptr<Round> inner;
    std::function<World(World)> then;
  };
  auto followed = std::make_unique<Followed>();
  followed->inner = std::move(round);
  followed->then = std::move(then);
  return followed;
}

}  // namespace lifed
