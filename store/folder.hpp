#pragma once

#include <cstdint>
#include <filesystem>

namespace lifed::store {

inline constexpr int64_t kFormatVersion = 1;
/// "Life", as SQLite's `application_id`.
inline constexpr int64_t kApplicationId = 0x4c696665;

/// A data folder, which no other process can have while this lasts. It and its database file are
/// made if need be, private to their user. Throws if it cannot be had.
class Folder {
 public:
  explicit Folder(const std::filesystem::path& path);
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::filesystem::path& file() const { return file_; }

  /// Throws unless a database that is so marked is new, or is one that this program can use.
  void check_format(int64_t application, int64_t version) const;

 private:
  void claim(const std::filesystem::path& path);

  std::filesystem::path file_;
  int descriptor_ = -1;
};

}  // namespace lifed::store
