#pragma once

#include <string_view>

namespace lifed {

/// Removes `c` from the start of `text` if it is there, and returns whether it was.
inline bool take(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

}  // namespace lifed
