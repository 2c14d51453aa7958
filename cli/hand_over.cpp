// The small program's `full_program`.

#include <unistd.h>

#include <filesystem>

#include "cli/full_program.hpp"

namespace lifed::cli {

const FullProgram& full_program() {
  namespace fs = std::filesystem;
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  // The places are an installation, a build folder, and the build that this program was copied
  // from.
  const fs::path installed = folder / LIFED_INSTALLED_FULL_PROGRAM;
  for (const fs::path& program :
       {installed, folder / "libexec/lifed/lifed", fs::path(LIFED_BUILT_FULL_PROGRAM)})
    execv(program.c_str(), program_arguments);
  throw std::system_error(errno, std::generic_category(),
                          "cannot start " + installed.lexically_normal().string());
}

}  // namespace lifed::cli
