#pragma once

#include <string>
#include <string_view>

#include "life/base/budget.hpp"

// Compresses and decompresses gzipped pattern files, in memory.

namespace lifed {

inline bool is_gzip(std::string_view data) { return data.starts_with("\x1f\x8b"); }

/// Unpacks one gzip member, or several joined. Throws a refusal if the data is damaged, cut short,
/// or unpacks to more than `limits::kUnpackedPatternBytes`, or than the budget allows.
std::string gunzip(std::string_view data, const Budget& budget = {});

std::string gzip(std::string_view data);

}  // namespace lifed
