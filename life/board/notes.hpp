#pragma once

#include <string>
#include <vector>

namespace lifed {

/// The name, author and comments that a pattern file carries. Each string is one line.
struct Notes {
  std::string name;
  std::string author;
  std::vector<std::string> comments;

  friend bool operator==(const Notes&, const Notes&) = default;
};

}  // namespace lifed
