#pragma once

#include <optional>

#include "hybrid/accelerator.hpp"
#include "hybrid/gpu_area.hpp"

// Whether to give the GPU a part of a board, and which. Times are estimates, in seconds.

namespace lifed {

struct Candidate {
  GpuArea gpu_area;
  double cpu_generation;  ///< For one generation of it on the CPU.
};

/// The rectangle around the busiest clump of dense regions, cut to fit in `bytes`. If `forced`,
/// any region that is awake counts as dense.
std::optional<Candidate> find_candidate(const Board& board, int threads, size_t bytes, bool forced);

/// The time for the device to step some generations, with the rounds that they need.
double device_time(const GpuArea& gpu_area, const Profile& profile, double generations);

/// The time to take the territory to the device and back.
double transfer_time(const GpuArea& gpu_area, const Profile& profile);

/// The most generations in one round, which other clients may have to wait for.
int longest_round(const GpuArea& gpu_area, const Profile& profile);

}  // namespace lifed
