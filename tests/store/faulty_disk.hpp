#pragma once

#include <sqlite3.h>

#include <map>
#include <mutex>

#include "tests/support/shell.hpp"

namespace lifed::test {

/// A file layer for SQLite, over the real one, that fails when told to and knows what has been
/// synced. There is one at a time.
class FaultyDisk {
 public:
  static constexpr const char* kName = "faulty";

  FaultyDisk() : vfs_(*sqlite3_vfs_find(nullptr)), real_open_(vfs_.xOpen) {
    self = this;
    vfs_.zName = kName;
    vfs_.xOpen = open;
    sqlite3_vfs_register(&vfs_, 0);
  }
  ~FaultyDisk() { sqlite3_vfs_unregister(&vfs_); }
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;

  /// Lets `good` more writes and syncs through, and fails the `bad` after those.
  void fail(int good, int bad) {
    const std::scoped_lock lock(mutex_);
    good_ = good;
    bad_ = bad;
  }
  int failures() {
    const std::scoped_lock lock(mutex_);
    return failures_;
  }

  /// Writes to another folder what a power cut would leave now.
  void cut_power(const Sandbox& into) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [path, bytes] : synced_) into.write(path.filename(), bytes);
  }

 private:
  static int open(sqlite3_vfs* vfs, const char* name, sqlite3_file* file, int flags, int* out) {
    const int status = self->real_open_(vfs, name, file, flags, out);
    if (status != SQLITE_OK || (flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)) == 0)
      return status;
    const std::scoped_lock lock(self->mutex_);
    sqlite3_io_methods& methods =
        self->methods_.try_emplace(file->pMethods, *file->pMethods).first->second;
    methods.xWrite = write;
    methods.xSync = sync;
    self->files_[file] = {name, std::exchange(file->pMethods, &methods)};
    return status;
  }

  static int write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
    const std::scoped_lock lock(self->mutex_);
    return self->fails() ? SQLITE_FULL : self->files_[file].real->xWrite(file, data, size, offset);
  }

  static int sync(sqlite3_file* file, int /*flags*/) {
    const std::scoped_lock lock(self->mutex_);
    if (self->fails()) return SQLITE_IOERR_FSYNC;
    const std::filesystem::path& path = self->files_[file].path;
    self->synced_[path] = read_file(path);
    return SQLITE_OK;
  }

  bool fails() {
    if (good_-- > 0 || bad_ == 0) return false;
    --bad_;
    ++failures_;
    return true;
  }

  struct File {
    std::filesystem::path path;
    const sqlite3_io_methods* real;
  };

  static inline FaultyDisk* self = nullptr;
  sqlite3_vfs vfs_;
  decltype(sqlite3_vfs::xOpen) real_open_;
  std::mutex mutex_;
  std::map<const sqlite3_io_methods*, sqlite3_io_methods> methods_;
  std::map<sqlite3_file*, File> files_;
  std::map<std::filesystem::path, std::string> synced_;
  int good_ = 0;
  int bad_ = 0;
  int failures_ = 0;
};

}  // namespace lifed::test
