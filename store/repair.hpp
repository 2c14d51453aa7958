#pragma once

#include <string>

#include "store/folder.hpp"

namespace lifed::store {

/// Checks every page of a folder's store. If any is damaged, writes a new store from all the
/// records that are still whole, and returns the path where the damaged file is kept. A universe
/// that has lost a record that it needs is then refused when it is loaded.
///
/// No connection to the store may be open. `vfs` is passed to `Database`.
std::optional<std::filesystem::path> repair_if_damaged(const Folder& folder,
                                                       const std::string& vfs);

}  // namespace lifed::store
