#include "formats/builtins.hpp"

#include <array>
#include <cctype>
#include <string>

namespace lifed {
namespace {

struct Builtin {
  std::string_view name;
  std::string_view rle;
};

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"acorn", "bo$3bo$2o2b3o!"},
    {"blinker", "3o!"},
    {"block", "2o$2o!"},
    {"diehard", "6bo$2o$bo3b3o!"},
    {"glider", "bo$2bo$3o!"},
    {"gosper-gun",
     "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
     "11bo3bo$12b2o!"},
    {"r-pentomino", "b2o$2o$bo!"},
});

std::string fold(std::string_view name) {
  std::string folded;
  for (const unsigned char c : name) {
    if (std::isspace(c) == 0 && c != '-' && c != '_') folded += static_cast<char>(std::tolower(c));
  }
  return folded;
}

}  // namespace

std::optional<std::string_view> find_builtin(std::string_view name) {
  constexpr size_t kLongerThanAnyName = 64;
  if (name.size() > kLongerThanAnyName) return std::nullopt;
  const std::string wanted = fold(name);
  for (const Builtin& builtin : kBuiltins) {
    if (fold(builtin.name) == wanted) return builtin.rle;
  }
  return std::nullopt;
}

std::vector<std::string_view> builtin_names() {
  std::vector<std::string_view> names;
  names.reserve(kBuiltins.size());
  for (const Builtin& builtin : kBuiltins) names.push_back(builtin.name);
  return names;
}

}  // namespace lifed
