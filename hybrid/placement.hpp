#pragma once

#include <optional>

#include "hybrid/accelerator.hpp"
#include "hybrid/gpu_area.hpp"

// Estimates whether the GPU should step a part of a board, and which part. Times are in seconds.

namespace lifed {

/// An area that the GPU could step.
struct Candidate {
  GpuArea gpu_area;
  double cpu_generation;  ///< The time that the CPU takes to step the area one generation.
};

/// Finds the rectangle around the busiest group of touching dense regions, and shrinks it to fit in
/// `bytes` of device memory. If `forced`, any region that is awake counts as dense. Returns nothing
/// if there is no such group, or the GPU cannot step the board's rule or grid.
std::optional<Candidate> find_candidate(const Board& board, int threads, size_t bytes, bool forced);

/// The time for the device to step some generations, including the overhead of each round.
double device_time(const GpuArea& gpu_area, const Profile& profile, double generations);

/// The time to upload the area to the device and download it again.
double transfer_time(const GpuArea& gpu_area, const Profile& profile);

/// The most generations in one round. An open area is limited by its margins, and any other by the
/// time that clients may have to wait for the round.
int longest_round(const GpuArea& gpu_area, const Profile& profile);

}  // namespace lifed
