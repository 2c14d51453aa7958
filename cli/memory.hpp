#pragma once

#include <cstddef>

namespace lifed::cli {

/// The machine's RAM, or the limit of this process's control group if that is less.
size_t usable_memory();

}  // namespace lifed::cli
