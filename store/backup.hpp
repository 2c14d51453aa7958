#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Backs up and restores a whole store. Each function checks the copy before it replaces anything,
// and throws with the reason if it cannot finish.

namespace lifed::store {

/// What to do if a universe in the copy has a damaged or missing record.
enum class OnDamage { refuse, keep };

struct CopyReport {
  size_t universes = 0;
  size_t bytes = 0;
  std::vector<std::string> damaged;  ///< The names of the universes that have damaged records.
  std::optional<std::filesystem::path> replaced;  ///< Where `restore` keeps the previous store.
};

/// Writes the store of `folder`, as it is at one instant, to `file`. A daemon may be using the
/// folder meanwhile. An existing `file` is replaced only if it is an earlier backup.
CopyReport back_up(const std::filesystem::path& folder, const std::filesystem::path& file,
                   OnDamage on_damage);

/// Makes a copy of `file` the store of `folder`, which no daemon may be using.
CopyReport restore(const std::filesystem::path& folder, const std::filesystem::path& file,
                   OnDamage on_damage);

}  // namespace lifed::store
