#pragma once

#include <filesystem>
#include <string>

// Finds the folder in which the daemon stores its universes.

namespace lifed::cli {

/// The folder that `--data` names, or the default one if `path` is empty.
std::filesystem::path data_folder(std::string path);

}  // namespace lifed::cli
