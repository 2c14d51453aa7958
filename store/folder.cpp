#include "store/folder.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace lifed::store {
namespace {

namespace fs = std::filesystem;

/// SQLite keeps these files beside a database, and applies them to whichever file has its name.
constexpr std::array kCompanionSuffixes{"-wal", "-shm", "-journal"};

[[noreturn]] void throw_errno() { throw std::system_error(errno, std::generic_category()); }

int open_or_throw(const fs::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) throw_errno();
  return descriptor;
}

void sync(const fs::path& path) {
  const int descriptor = open_or_throw(path, O_RDONLY);
  const int error = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  // Some file systems cannot sync a folder, and say so with EINVAL.
  if (error != 0 && error != EINVAL) throw std::system_error(error, std::generic_category());
}

bool is_store_file(const fs::directory_entry& entry) {
  return entry.path().filename().string().starts_with(kStoreFileName);
}

[[noreturn]] void refuse_folder(const fs::path& path, const std::system_error& failure) {
  throw std::runtime_error(
      fmt::format("cannot use the data folder {}: {}", path.string(), failure.code().message()));
}

fs::path make_subfolder(const fs::path& store, std::string_view label) {
  const std::string name =
      fmt::format("{}.{}-{:%Y%m%d-%H%M%S}", store.string(), label, fmt::gmtime(std::time(nullptr)));
  fs::path folder = name;
  for (int number = 2; !fs::create_directory(folder); ++number)
    folder = fmt::format("{}-{}", name, number);
  fs::permissions(folder, fs::perms::owner_all);
  return folder;
}

void link_or_copy(const fs::path& file, const fs::path& folder) {
  const fs::path second = folder / file.filename();
  std::error_code cannot_link;
  fs::create_hard_link(file, second, cannot_link);
  if (cannot_link) fs::copy_file(file, second);
  sync(second);
}

}  // namespace

DraftFile::DraftFile(fs::path destination) : destination_(std::move(destination)) {
  std::string name = destination_.string() + ".draft-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0)
    throw std::system_error(errno, std::generic_category(),
                            "cannot write " + destination_.string());
  close(descriptor);
  path_ = name;
}

DraftFile::~DraftFile() { unlink(path_.c_str()); }

void DraftFile::publish() const {
  sync(path_);
  fs::rename(path_, destination_);
  sync(fs::absolute(destination_).parent_path());
}

Folder::Folder(const fs::path& path, std::string_view remedy)
    : file_(fs::absolute(path) / kStoreFileName) {
  const fs::path folder = file_.parent_path();
  try {
    if (fs::create_directories(folder)) sync(folder.parent_path());
    descriptor_ = open_or_throw(folder, O_RDONLY | O_DIRECTORY);
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) throw_errno();
  } catch (const std::system_error& failure) {
    close(descriptor_);
    if (failure.code() != std::errc::operation_would_block) refuse_folder(path, failure);
    throw std::runtime_error(
        fmt::format("another daemon is using {}; {}", folder.string(), remedy));
  }
}

Folder::~Folder() { close(descriptor_); }

void Folder::make_private() const {
  const fs::path folder = file_.parent_path();
  try {
    // A folder that holds other files keeps its mode. SQLite's companion files take the mode of the
    // database.
    if (std::ranges::all_of(fs::directory_iterator(folder), is_store_file))
      fs::permissions(folder, fs::perms::owner_all);
    close(open_or_throw(file_, O_RDWR | O_CREAT));
    fs::permissions(file_, fs::perms::owner_read | fs::perms::owner_write);
  } catch (const std::system_error& failure) {
    refuse_folder(folder, failure);
  }
}

std::optional<fs::path> Folder::replace_store(const DraftFile& draft,
                                              std::string_view label) const {
  // When root restores a service's store, the service's user must still be able to open it.
  if (struct stat folder{}; geteuid() == 0 && fstat(descriptor_, &folder) == 0 &&
                            chown(draft.path().c_str(), folder.st_uid, folder.st_gid) != 0)
    throw_errno();

  std::vector<fs::path> companions;
  for (const char* suffix : kCompanionSuffixes) {
    if (const fs::path path = file_.string() + suffix; fs::exists(path)) companions.push_back(path);
  }
  std::optional<fs::path> kept;
  if (fs::exists(file_) || !companions.empty()) {
    // The old store stays in place until the rename, so a crash never leaves the folder empty.
    const fs::path aside = make_subfolder(file_, label);
    if (fs::exists(file_)) link_or_copy(file_, aside);
    for (const fs::path& path : companions) link_or_copy(path, aside);
    sync(aside);
    for (const fs::path& path : companions) fs::remove(path);
    sync(file_.parent_path());
    kept = aside / kStoreFileName;
  }
  draft.publish();
  return kept;
}

}  // namespace lifed::store
