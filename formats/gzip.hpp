#pragma once

#include <string>
#include <string_view>

// Compresses and decompresses gzipped pattern files, in memory.

namespace lifed {

inline bool is_gzip(std::string_view data) { return data.starts_with("\x1f\x8b"); }

/// Unpacks one gzip member, or several joined. Throws a refusal if the data is damaged, cut short,
/// or unpacks to more than `limits::kUnpackedPatternBytes`.
std::string gunzip(std::string_view data);

std::string gzip(std::string_view data);

}  // namespace lifed
