#pragma once

#include <utility>

#include "life/base/stopwatch.hpp"

namespace lifed {

/// The rate per second at which a total rose between its last two samples.
class Rate {
 public:
  void sample(double total) {
    value_ = (total - std::exchange(total_, total)) / std::exchange(since_, {}).seconds();
  }
  double value() const { return value_; }

 private:
  Stopwatch since_;
  double total_ = 0;
  double value_ = 0;
};

}  // namespace lifed
