#pragma once

#include <filesystem>
#include <string>

#include "tests/support/reference.hpp"

namespace lifed::test {

/// Where Debian's `golly` package keeps its patterns.
inline const std::filesystem::path kGollyPatterns = "/usr/share/golly/Patterns";

std::string read_file(const std::filesystem::path& path);

/// Returns shell code that starts `lifed serve`, and sets `$port` and `$daemon` once it listens.
std::string serving(const std::string& arguments = "--ephemeral --port 0");

/// A folder that lasts as long as a test, in which to run other programs.
class Sandbox {
 public:
  struct Result {
    int status;
    std::string out;
    std::string err;
  };

  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  const std::filesystem::path& path() const { return path_; }
  void write(const std::string& name, std::string_view bytes) const;
  std::string read(const std::string& name) const { return read_file(path_ / name); }

  /// Runs a bash script in the folder, with `lifed` on its path.
  Result run(const std::string& script) const;

 private:
  std::filesystem::path path_;
};

}  // namespace lifed::test
