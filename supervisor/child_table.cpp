#include "supervisor/child_table.hpp"

#include <algorithm>

namespace lifed::otp {

void ChildTable::set(const std::string& name, Entry entry) {
  const std::scoped_lock lock(mutex_);
  // The old entry may hold an actor's last reference, so it is dropped after the lock.
  std::swap(entries_[name], entry);
}

void ChildTable::erase(const std::string& name) {
  const Entry dropped_after_the_lock = find(name);
  const std::scoped_lock lock(mutex_);
  entries_.erase(name);
}

size_t ChildTable::size() const {
  const std::scoped_lock lock(mutex_);
  return entries_.size();
}

ChildTable::Entry ChildTable::find(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.find(name);
  return entry == entries_.end() ? Entry{} : entry->second;
}

ChildTable::Entry ChildTable::find_path(std::string_view path) const {
  const size_t slash = path.find('/');
  Entry child = find(std::string(path.substr(0, slash)));
  if (slash == std::string_view::npos) return child;
  return child.children ? child.children->find_path(path.substr(slash + 1)) : Entry{};
}

std::vector<std::pair<std::string, ChildTable::Entry>> ChildTable::list() const {
  std::unique_lock lock(mutex_);
  std::vector<std::pair<std::string, Entry>> all(entries_.begin(), entries_.end());
  lock.unlock();
  std::ranges::sort(all, {}, [](const auto& named) { return named.second.rank; });
  return all;
}

}  // namespace lifed::otp
