#pragma once

#include <string>
#include <vector>

#include "gpu/device.hpp"

// Functions that check and time a device. The daemon, the tests and gpu/check all use them.

namespace lifed::gpu {

/// A test case: a random soup from `seed`, stepped on a field of this shape.
struct Trial {
  Shape shape;
  Rule rule;
  int generations = 0;
  uint64_t seed = 0;
};

/// A few trials that together use every build of the kernel. A device must pass them before use.
std::vector<Trial> opening_trials();

/// Makes a trial with an awkward size, and random edges, rule and number of generations.
Trial random_trial(uint64_t seed);

/// Steps a soup on the device, and cell by cell on the CPU. Throws an `Error` if they differ.
void run_trial(Device& device, const Trial& trial);

/// Measures cell updates a second on a field of that shape. The time includes one final survey.
double measure_rate(Device& device, const Shape& shape, int generations);

/// A torus that keeps all `warps` of a device busy with tall strips. It is cut down if stepping it
/// would take over half of `free_bytes`.
Shape calibration_shape(int warps, size_t free_bytes);

/// The cell updates a second that the device would reach if none of its stepping were wasted.
/// Multiplied by a field's `useful_share`, it gives the rate on that field.
double measure_peak_rate(Device& device);

}  // namespace lifed::gpu
