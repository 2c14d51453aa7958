#include "cli/data_folder.hpp"

#include <cstdlib>

namespace lifed::cli {

std::filesystem::path data_folder(std::string path) {
  const char* state = std::getenv("XDG_STATE_HOME");
  if (path.empty())
    path = (state != nullptr && *state == '/' ? state : "~/.local/state") + std::string("/lifed");
  // A path from --config has not been through a shell, so `~/` is expanded here.
  if (!path.starts_with("~/")) return path;
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home == '\0')
    throw std::runtime_error("HOME is not set; give --data DIR");
  return home + path.substr(1);
}

}  // namespace lifed::cli
