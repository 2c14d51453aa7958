#pragma once

#include <string>
#include <vector>

#include "gpu/device.hpp"

// Checks and times a device. The daemon, the tests and gpu/check all use these.

namespace lifed::gpu {

struct Trial {
  Shape shape;
  Rule rule;
  int generations = 0;
  uint64_t seed = 0;
};

/// A few that use every build of the kernel, to pass before a device is trusted.
std::vector<Trial> opening_trials();

/// Odd sizes, edges, rules and step counts.
Trial random_trial(uint64_t seed);

/// Steps a soup on the device, and cell by cell on the CPU. Throws an `Error` if they differ.
void run_trial(Device& device, const Trial& trial);

/// Cell updates a second on a field of that shape, counting the population at the end.
double measure_rate(Device& device, const Shape& shape, int generations);

/// A torus that keeps all `warps` of a device busy with tall strips. It is cut down if stepping it
/// would take over half of `free_bytes`.
Shape calibration_shape(int warps, size_t free_bytes);

/// The cell updates a second that the device would reach if none of its stepping were wasted.
/// Multiplied by a field's `useful_share`, it gives the rate on that field.
double measure_peak_rate(Device& device);

}  // namespace lifed::gpu
