#include "store/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <fstream>

namespace lifed::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFileName = "lifed.db";
// Where SQLite's file header has them.
constexpr size_t kVersionOffset = 60;
constexpr size_t kApplicationOffset = 68;

int open_or_throw(const fs::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category());
  return descriptor;
}

bool is_ours(const fs::directory_entry& entry) {
  return entry.path().filename().string().starts_with(kFileName);
}

}  // namespace

Folder::Folder(const fs::path& path) : file_(fs::absolute(path) / kFileName) {
  try {
    claim(file_.parent_path());
  } catch (const std::system_error& failure) {
    close(descriptor_);
    throw std::runtime_error(
        fmt::format("cannot use the data folder {}: {}", path.string(), failure.code().message()));
  } catch (...) {
    close(descriptor_);
    throw;
  }
}

Folder::~Folder() { close(descriptor_); }

void Folder::claim(const fs::path& path) {
  const bool made = fs::create_directories(path);
  descriptor_ = open_or_throw(path, O_RDONLY | O_DIRECTORY);
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw std::system_error(errno, std::generic_category());
    throw std::runtime_error(fmt::format(
        "another daemon is using {}; stop it, or give this one --data DIR or --ephemeral",
        path.string()));
  }
  // Read directly, since SQLite would leave files of its own even to look.
  std::array<unsigned char, 100> header{};
  std::ifstream(file_, std::ios::binary)
      .read(reinterpret_cast<char*>(header.data()), header.size());
  check_format(boost::endian::load_big_u32(&header[kApplicationOffset]),
               boost::endian::load_big_u32(&header[kVersionOffset]));

  // A folder that has other things in it keeps its mode. SQLite's files take the database's.
  if (std::ranges::all_of(fs::directory_iterator(path), is_ours))
    fs::permissions(path, fs::perms::owner_all);
  close(open_or_throw(file_, O_RDWR | O_CREAT));
  fs::permissions(file_, fs::perms::owner_read | fs::perms::owner_write);
  if (made) {
    const int parent = open_or_throw(path.parent_path(), O_RDONLY | O_DIRECTORY);
    fsync(parent);
    close(parent);
  }
}

void Folder::check_format(int64_t application, int64_t version) const {
  if (application == 0 && version == 0) return;
  if (application != kApplicationId)
    throw std::runtime_error(fmt::format("{} is not a lifed store", file_.string()));
  if (version > kFormatVersion) {
    throw std::runtime_error(
        fmt::format("{} has format {}, from a newer lifed; this one reads up to format {}",
                    file_.string(), version, kFormatVersion));
  }
}

}  // namespace lifed::store
