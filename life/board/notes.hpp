#pragma once

#include <string>
#include <vector>

namespace lifed {

/// What a file says about its pattern, in words. Each string is one line.
struct Notes {
  std::string name;
  std::string author;
  std::vector<std::string> comments;

  friend bool operator==(const Notes&, const Notes&) = default;
};

}  // namespace lifed
