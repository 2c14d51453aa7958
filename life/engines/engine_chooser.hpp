#pragma once

#include <algorithm>
#include <cmath>

namespace lifed {

/// The account that decides between tiles and HashLife. All amounts are seconds.
///
/// HashLife starts slowly and may then be unboundedly faster, so it runs on credit: it may lose a
/// small share of the time that tiles have taken, and of the time that they would still need.
class EngineChooser {
 public:
  struct Size {
    double cells;
    double bytes;
  };

  void add_tiles(double seconds, double generations, double cells_before, Size after) {
    if (generations_ == 0) milestone_.cells = cells_before;
    tiles_time_ += seconds;
    generations_ += generations;
    growth_ += after.cells - cells_before;
    cells_ = std::max(after.cells, 1.0);
    if (generations_ >= 2 * milestone_.generations) {
      calm_ = std::abs(cells_ - milestone_.cells) < kCalmChange * cells_ &&
              cells_ < kSparseCellsForAByte * after.bytes;
      milestone_ = {generations_, cells_};
    }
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
    const double share = cells_ < kLargePopulation || calm_
                             ? std::max(remaining / 4, std::min(remaining / 2, kUnnoticed))
                             : remaining / 25;
    const double stake = tiles_time_ > 0 ? std::min(share, 32 * tiles_time_) : share;
    return stake + tiles_time_ / 16 - loss_;
  }

  /// Each trial is longer than those before, and long enough to tell: well over the time to convert
  /// the board and back, and to get through the first few hundred generations.
  bool worth_a_trial(double remaining, double conversion) const {
    const double telling = 2 * conversion + kTellingGenerations * tiles_generation();
    return measured() && credit(remaining) > std::max({telling, loss_ / 2, kWarmUp / 2});
  }

 private:
  // A large pattern is most likely chaos, unless it is *calm*, like a machine or like ash: sparse,
  // and with much the same population as when it had gone half as far.
  static constexpr double kLargePopulation = 20'000;
  static constexpr double kCalmChange = 0.08;
  static constexpr double kSparseCellsForAByte = 0.5;
  static constexpr double kTellingGenerations = 1000;
  static constexpr double kUnnoticed = 8e-3;
  static constexpr double kWarmUp = 1e-3;

  struct {
    double generations = 0;
    double cells = 0;
  } milestone_;
  bool calm_ = false;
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
