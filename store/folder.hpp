#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace lifed::store {

inline constexpr std::string_view kStoreFileName = "lifed.db";

/// A file that is written under a temporary name, and gets its real name only when it is complete.
/// It is private to its user. If it is never published, it is deleted.
class DraftFile {
 public:
  explicit DraftFile(std::filesystem::path destination);
  ~DraftFile();
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// Replaces the destination in one step, which then survives a power cut.
  void publish() const;

 private:
  std::filesystem::path destination_;
  std::filesystem::path path_;
};

/// A data folder, locked against other processes for as long as this object exists.
class Folder {
 public:
  /// Makes the folder if it is missing, and locks it. Throws if that fails; if the reason is that a
  /// daemon holds the lock, the message ends with `remedy`.
  Folder(const std::filesystem::path& path, std::string_view remedy);
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::filesystem::path& file() const { return file_; }

  /// Makes the store's file if it is missing, and keeps other users out of it and of the folder.
  void make_private() const;

  /// Makes `draft` the store. The files of the old store, its write-ahead log included, move to a
  /// new subfolder that has `label` and the time in its name. Returns the old store's new path, if
  /// there was an old store.
  std::optional<std::filesystem::path> replace_store(const DraftFile& draft,
                                                     std::string_view label) const;

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
};

}  // namespace lifed::store
