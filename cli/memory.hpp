#pragma once

#include <cstddef>

// Finds how much memory the process may use, for the default of `--memory`.

namespace lifed::cli {

/// The machine's RAM, or the limit of this process's control group if that is less.
size_t usable_memory();

}  // namespace lifed::cli
