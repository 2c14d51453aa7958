#pragma once

#include <span>

#include "life/board/row.hpp"

namespace lifed {

struct Tally {
  uint32_t population;
  Row columns;  ///< The bitwise OR of all the rows.
};

/// Counts the cells of some rows, with the best instruction set that this processor has.
Tally tally(std::span<const Row> rows);

}  // namespace lifed
