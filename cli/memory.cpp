#include "cli/memory.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace lifed::cli {

size_t usable_memory() {
  namespace fs = std::filesystem;
  auto least = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::ifstream groups("/proc/self/cgroup");
  // Each line is `number:controllers:path`. Version 2 of control groups names no controllers.
  for (std::string number, controllers, path; getline(groups, number, ':') &&
                                              getline(groups, controllers, ':') &&
                                              getline(groups, path);) {
    if (!controllers.empty() && controllers != "memory") continue;
    const fs::path root = fs::path("/sys/fs/cgroup") / controllers;
    const char* name = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      if (size_t limit = 0; std::ifstream(root / group / name) >> limit)
        least = std::min(least, limit);
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace lifed::cli
