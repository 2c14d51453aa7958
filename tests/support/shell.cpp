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

std::string serving(const std::string& arguments) {
  return "touch log; lifed serve " + arguments + R"sh( 2>log & daemon=$!
    trap 'kill $daemon 2>/dev/null; wait' EXIT
    until grep -q 'listening on' log; do kill -0 $daemon || exit 99; sleep 0.01; done
    port=$(sed -n 's/.*listening on 127.0.0.1://p' log)
  )sh";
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
  // NOLINTNEXTLINE(bugprone-command-processor): running a script is the point.
  const int status = std::system(
      fmt::format("cd '{}' && PATH='{}':\"$PATH\":/usr/games bash .script </dev/null >.out 2>.err",
                  path_.string(), fs::path(LIFED_PROGRAM).parent_path().string())
          .c_str());
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

}  // namespace lifed::test
