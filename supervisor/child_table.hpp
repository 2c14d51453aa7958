#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <caf/actor.hpp>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace lifed::otp {

/// One supervisor's children, by name. The supervisor writes the table, and any thread may read it.
/// So siblings can find each other, and the tree can be listed, without a message that a crash
/// could lose.
class ChildTable {
 public:
  struct Entry {
    caf::actor actor;  ///< Null while the child waits to be restarted.
    uint64_t restarts = 0;
    uint64_t rank = 0;  ///< The child's place in the order of first starts.
    std::shared_ptr<const ChildTable> children;  ///< Null unless the child is a supervisor.
  };

  void set(const std::string& name, Entry entry);
  void erase(const std::string& name);

  /// Returns a default entry, with a null actor, if there is no such child.
  Entry find(const std::string& name) const;
  /// Like `find`, for a descendant with a path such as `a/b/c`.
  Entry find_path(std::string_view path) const;
  size_t size() const;
  /// Returns the children, sorted by rank.
  std::vector<std::pair<std::string, Entry>> list() const;

 private:
  mutable std::mutex mutex_;  ///< Guards `entries_`.
  boost::unordered_flat_map<std::string, Entry> entries_;
};

}  // namespace lifed::otp
