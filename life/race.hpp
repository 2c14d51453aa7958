#pragma once

#include <algorithm>

namespace lifed {

/// The account that decides between tiles and HashLife. All amounts are seconds.
///
/// HashLife starts slowly and may then be unboundedly faster, so it runs on credit: it may lose a
/// small share of the time that tiles have taken, and of the time that they would still need.
class Race {
 public:
  void add_tiles(double seconds, double generations, double cells_before, double cells_after) {
    tiles_time_ += seconds;
    generations_ += generations;
    growth_ += cells_after - cells_before;
    cells_ = std::max(cells_after, 1.0);
    // The last few milliseconds count most.
    const double kept = 1 / (1 + seconds / kWarmUp);
    recent_time_ = recent_time_ * kept + seconds;
    recent_generations_ = recent_generations_ * kept + generations;
  }

  /// `on_tiles` is what the same generations would have taken there.
  void add_hashlife(double seconds, double on_tiles) {
    hashlife_time_ += seconds;
    // Old gains do not pay for much, so that it gives way soon after the pattern turns to chaos.
    loss_ = std::max(loss_ + seconds - on_tiles, -hashlife_time_ / 4);
  }

  bool measured() const { return tiles_time_ >= kWarmUp; }
  double tiles_generation() const { return recent_time_ / std::max(recent_generations_, 1.0); }

  /// What tiles would need for more generations, if the population goes on growing or shrinking as
  /// it has.
  double forecast(double generation, double generations) const {
    const double trend = growth_ / cells_ * generations / (2 * std::max(generations_, 1.0));
    return generation * generations * std::max(0.25, 1 + trend);
  }

  /// What HashLife may still lose, if tiles would need `remaining` to finish.
  double credit(double remaining) const {
    // A large pattern that it has not mastered early is most likely chaos.
    const double share = remaining / (cells_ < kLargePopulation ? 3 : 25);
    const double stake = tiles_time_ > 0 ? std::min(share, 16 * tiles_time_) : share;
    return stake + tiles_time_ / 16 - loss_;
  }

  /// Each trial is longer than those before, and well over the time to convert the board and back.
  bool worth_a_trial(double remaining, double conversion) const {
    return measured() && credit(remaining) > std::max({2 * conversion, loss_ / 2, kWarmUp / 4});
  }

 private:
  static constexpr double kLargePopulation = 20'000;
  static constexpr double kWarmUp = 2e-3;

  double tiles_time_ = 0;
  double generations_ = 0;
  double growth_ = 0;
  double cells_ = 1;
  double hashlife_time_ = 0;
  double loss_ = 0;
  double recent_time_ = 0;
  double recent_generations_ = 0;
};

}  // namespace lifed
