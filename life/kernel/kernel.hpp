#pragma once

#include <span>

#include "life/board/region.hpp"

// The SIMD kernel. It is compiled for every instruction set that Highway knows, and each call goes
// to the best one that this processor has.

namespace lifed {

struct Window;

/// The window's own region after its generations.
Region step_window(const Window& window);

struct Tally {
  uint32_t population;
  Row columns;  ///< All rows laid over each other.
};
Tally tally(std::span<const Row> rows);

}  // namespace lifed
