#include "tests/support/shell.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace lifed::test {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return (std::ostringstream() << file.rdbuf()).str();
}

Sandbox::Sandbox() {
  std::string name = fs::temp_directory_path() / "lifed-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

Sandbox::~Sandbox() { fs::remove_all(path_); }

void Sandbox::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
}

Sandbox::Result Sandbox::run(const std::string& script) const {
  write(".script", script);
  const int status = std::system(
      fmt::format("cd '{}' && PATH='{}':\"$PATH\":/usr/games bash .script </dev/null >.out 2>.err",
                  path_.string(), fs::path(LIFED_PROGRAM).parent_path().string())
          .c_str());
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

Cells bgolly(const fs::path& file, int generation) {
  const Sandbox sandbox;
  const auto result =
      sandbox.run(fmt::format("bgolly -q -q -m {} -o out.rle '{}'", generation, file.string()));
  if (result.status != 0) throw std::runtime_error("bgolly failed: " + result.out + result.err);
  // Read here, so that the product's reader is not its own judge.
  const std::string text = sandbox.read("out.rle");
  Cells cells;
  Point at;
  int64_t count = 0;
  for (const char c : text.substr(text.find('\n', text.find("x = ")))) {
    if (c == '\n') continue;
    if (std::isdigit(c) != 0) {
      count = count * 10 + (c - '0');
      continue;
    }
    for (count = std::max<int64_t>(count, 1); count > 0; --count) {
      if (c == 'o') cells.insert(at);
      at = c == '$' ? Point{0, at.y + 1} : Point{at.x + 1, at.y};
    }
  }
  return at_origin(cells);
}

Cells at_origin(const Cells& cells) {
  int64_t left = kMaxAddress;
  for (const Point cell : cells) left = std::min(left, cell.x);
  Cells moved;
  for (const Point cell : cells)
    moved.insert(moved.end(), {cell.x - left, cell.y - cells.begin()->y});
  return moved;
}

}  // namespace lifed::test
