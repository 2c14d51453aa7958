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

/// Cell updates a second on a square torus of soup, counting the population at the end.
double measure_rate(Device& device, int side, int generations);

}  // namespace lifed::gpu
