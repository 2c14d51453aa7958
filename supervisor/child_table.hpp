#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <caf/actor.hpp>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace lifed::otp {

/// One supervisor's children, by name. The supervisor writes it and any thread may read it, so
/// siblings find each other, and the tree is listed, without a message that a crash could lose.
class ChildTable {
 public:
  struct Entry {
    caf::actor actor;  ///< Null while a restart is waiting.
    uint64_t restarts = 0;
    uint64_t rank = 0;                           ///< Children in order of their first start.
    std::shared_ptr<const ChildTable> children;  ///< Null unless it is a supervisor.
  };

  void set(const std::string& name, Entry entry);
  void erase(const std::string& name);

  /// A default entry if there is no such child.
  Entry find(const std::string& name) const;
  /// The same for a descendant, such as `a/b/c`.
  Entry find_path(std::string_view path) const;
  size_t size() const;
  /// In order of rank.
  std::vector<std::pair<std::string, Entry>> list() const;

 private:
  mutable std::mutex mutex_;
  boost::unordered_flat_map<std::string, Entry> entries_;
};

}  // namespace lifed::otp
