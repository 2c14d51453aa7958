#pragma once

#include <array>
#include <atomic>
#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <optional>

#include "life/base/geometry.hpp"

namespace lifed {

/// A map keyed by position that can be copied in constant time. Copies share their nodes, and a
/// change copies only the path from the root to the changed entry. A commit therefore costs about
/// the same on a board of a million regions as on a board with one glider.
///
/// The map is a trie over the bits of the key's hash, lowest bits first, with small hash tables as
/// leaves.
template <class Value>
class PointMap {
 public:
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  const Value* find(Point key) const {
    const Node* node = root_.get();
    for (uint64_t path = PointHash{}(key); node && node->branches; path >>= kBits) {
      node = (*node->branches)[path % kBranches].get();
    }
    if (!node) return nullptr;
    const auto entry = node->entries.find(key);
    return entry == node->entries.end() ? nullptr : &entry->second;
  }

  void set(Point key, Value value) {
    const auto [leaf, depth] = own_leaf(key);
    size_ += leaf.entries.insert_or_assign(key, std::move(value)).second ? 1 : 0;
    if (leaf.entries.size() > kLeafSize && depth < kMaxDepth) split(leaf, depth);
  }

  void erase(Point key) {
    size_ -= own_leaf(key).node.entries.erase(key);
    if (size_ == 0) root_.reset();
  }

  /// Visits `(key, value)` in no particular order.
  template <class Visit>
  void for_each(Visit visit) const {
    walk(root_.get(), visit);
  }

 private:
  static constexpr int kBits = 4;
  static constexpr size_t kBranches = 1U << kBits;
  static constexpr size_t kLeafSize = 100;
  static constexpr int kMaxDepth = 8;  // The leaves' own tables use the hash's high bits.

  struct Node {
    boost::unordered_flat_map<Point, Value, PointHash> entries;
    std::optional<std::array<std::shared_ptr<Node>, kBranches>> branches;
  };
  struct Leaf {
    Node& node;
    int depth;
  };

  /// Returns `node` ready to be changed. Copies it first if another map shares it, and creates it
  /// if it is null.
  static Node& own(std::shared_ptr<Node>& node) {
    if (node.use_count() != 1)
      node = node ? std::make_shared<Node>(*node) : std::make_shared<Node>();
    // Orders our writes after the reads of a thread that has just let go of the node.
#ifdef __SANITIZE_THREAD__
    // ThreadSanitizer cannot follow a fence. Dropping a reference orders memory in the same way.
    std::shared_ptr<Node>(node).reset();
#else
    std::atomic_thread_fence(std::memory_order_acquire);
#endif
    return *node;
  }

  Leaf own_leaf(Point key) {
    Node* node = &own(root_);
    int depth = 0;
    for (uint64_t path = PointHash{}(key); node->branches; path >>= kBits, ++depth) {
      node = &own((*node->branches)[path % kBranches]);
    }
    return {*node, depth};
  }

  static void split(Node& leaf, int depth) {
    auto& branches = leaf.branches.emplace();
    for (auto& [key, value] : leaf.entries) {
      const uint64_t path = PointHash{}(key) >> (depth * kBits);
      own(branches[path % kBranches]).entries.emplace(key, std::move(value));
    }
    leaf.entries = decltype(leaf.entries)();
  }

  template <class Visit>
  static void walk(const Node* node, Visit& visit) {
    if (!node) return;
    for (const auto& [key, value] : node->entries) visit(key, value);
    if (!node->branches) return;
    for (const auto& branch : *node->branches) walk(branch.get(), visit);
  }

  std::shared_ptr<Node> root_;
  size_t size_ = 0;
};

}  // namespace lifed
