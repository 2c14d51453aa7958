#pragma once

#include <optional>
#include <string_view>
#include <vector>

// The well-known patterns that can be loaded by name, such as `glider`.

namespace lifed {

/// The RLE of a built-in pattern. Case, blanks, `-` and `_` in the name do not matter.
std::optional<std::string_view> find_builtin(std::string_view name);

std::vector<std::string_view> builtin_names();

}  // namespace lifed
