#include "life/hashlife/square_table.hpp"

namespace lifed {
namespace {

using Id = SquareTable::Id;

constexpr size_t kFirstRoom = size_t{1} << 13;
constexpr size_t kMostRoom = size_t{1} << 30;
constexpr size_t kRunLength = 128;

template <class T>
void enlarge(boost::container::vector<T>& items, size_t size) {
  if (size > items.capacity()) {
    // Reserve far more than is needed. Untouched pages cost nothing, whereas every reallocation
    // copies the array and faults all of its pages in again.
    boost::container::vector<T> larger;
    larger.reserve(items.empty() ? size : std::max(size, std::min<size_t>(32 * size, 1 << 25)));
    prefer_huge_pages(larger);
    larger.assign(items.begin(), items.end());
    items.swap(larger);
  }
  items.resize(size, boost::container::default_init);
}

bool take_run(std::atomic<size_t>& taken, size_t room, SquareTable::FreeIds::Run& run) {
  size_t first = taken;
  do {
    if (first + kRunLength > room) return false;
  } while (!taken.compare_exchange_weak(first, first + kRunLength));
  run = {static_cast<Id>(first), static_cast<Id>(first + kRunLength)};
  return true;
}

bool is_blank(const HashLeaf& leaf) { return (leaf[0] | leaf[1] | leaf[2] | leaf[3]) == 0; }

/// Replaces each non-zero mark with a new id, and each zero with `kUnknown`. Returns the number of
/// new ids.
Id renumber(std::vector<Id>& ids) {
  Id next = 0;
  for (Id& id : ids) id = id != 0 ? next++ : SquareTable::kUnknown;
  return next;
}

}  // namespace

SquareTable::SquareTable(int planes, std::shared_ptr<TableMemory> memory)
    : planes_(planes), memory_(std::move(memory)) {
  enlarge(nodes_, kFirstRoom);
  enlarge(leaves_, kFirstRoom * planes_);
  memory_->used += bytes_for(kFirstRoom, kFirstRoom);
  forget();
}

SquareTable::~SquareTable() { memory_->used -= bytes_for(nodes_.size(), leaf_room()); }

uint64_t SquareTable::hash_of(const HashLeaf* planes) const {
  uint64_t mixed = 0;
  for (int i = 0; i < planes_; ++i)
    mixed = mix(mix(planes[i][0], planes[i][1]) + mixed, mix(planes[i][2], planes[i][3]));
  return mixed;
}

Id SquareTable::intern(const HashLeaf* planes, FreeIds& free_ids) {
  if (is_blank(planes[0])) return 0;
  const auto matches = [&](Id id) {
    uint64_t differing = 0;
    for (int i = 0; i < planes_; ++i) {
      for (int j = 0; j < 4; ++j) differing |= leaf(id)[i][j] ^ planes[i][j];
    }
    return differing == 0;
  };
  FreeIds::Run& run = free_ids.leaves;
  const auto make = [&]() -> Id {
    if (run.next == run.end && !reserve_leaf_ids(free_ids)) return 0;
    for (int i = 0; i < planes_; ++i) leaves_[size_t{run.next} * planes_ + i] = planes[i];
    return run.next++;
  };
  return leaf_index_.find_or_add(hash_of(planes), matches, make,
                                 [&] { leaves_[size_t{--run.next} * planes_] = {}; });
}

bool SquareTable::reserve_node_ids(FreeIds& free_ids) {
  const bool taken = take_run(nodes_taken_, nodes_.size(), free_ids.nodes);
  if (taken) std::fill_n(&nodes_[free_ids.nodes.next], kRunLength, Node{});
  free_ids.ran_out |= !taken;
  return taken;
}

bool SquareTable::reserve_leaf_ids(FreeIds& free_ids) {
  const bool taken = take_run(leaves_taken_, leaf_room(), free_ids.leaves);
  if (taken)
    std::fill_n(&leaves_[size_t{free_ids.leaves.next} * planes_], kRunLength * planes_, HashLeaf{});
  free_ids.ran_out |= !taken;
  return taken;
}

void SquareTable::index_nodes() {
  node_index_.rebuild(nodes_.size(), nodes_taken_, [this](Id id) {
    const Node& node = nodes_[id];
    return node.level == 0 ? std::nullopt : std::optional(hash_of(node.level, node.quarters));
  });
}

void SquareTable::index_leaves() {
  leaf_index_.rebuild(leaf_room(), leaves_taken_, [this](Id id) {
    return is_blank(*leaf(id)) ? std::nullopt : std::optional(hash_of(leaf(id)));
  });
}

size_t SquareTable::bytes_for(size_t nodes, size_t leaves) const {
  constexpr size_t kIndex = HashIndex::kSlotsPerId * sizeof(HashIndex::Slot);
  return nodes * (sizeof(Node) + kIndex) + leaves * (planes_ * sizeof(HashLeaf) + kIndex);
}

bool SquareTable::grow() {
  const bool nodes = nodes_taken_ + kRunLength > nodes_.size();
  const size_t room = nodes ? nodes_.size() : leaf_room();
  const size_t more = nodes ? bytes_for(room, 0) : bytes_for(0, room);
  if (room * planes_ >= kMostRoom || !memory_->has_room_for(more)) return false;
  nodes ? enlarge(nodes_, 2 * room) : enlarge(leaves_, 2 * room * planes_);
  nodes ? index_nodes() : index_leaves();
  memory_->used += more;
  if (!can_double_) ticks_ += kTicksToFill;
  can_double_ = memory_->has_room_for(bytes_for(nodes_.size(), leaf_room()));
  return true;
}

/// Marks the squares to keep, by setting their entries in `nodes` and `leaves` to 1. It keeps the
/// pattern under `root`, and the most recently used nodes with their quarters and results.
void SquareTable::mark(Id root, std::vector<Id>& nodes, std::vector<Id>& leaves) const {
  // A sample estimates the time after which the most recent sixth of the nodes were used.
  std::vector<uint32_t> sample;
  for (size_t id = 0; id < nodes.size(); id += 61) sample.push_back(nodes_[id].last_used);
  const auto recent = sample.end() - 1 - std::ssize(sample) / 6;
  std::ranges::nth_element(sample, recent);

  const auto keep = [&](this const auto& again, int level, Id id) -> void {
    if (id == kUnknown) return;
    if (std::exchange((level < kLowestNode ? leaves : nodes)[id], 1) != 0 || level < kLowestNode)
      return;
    for (const Id quarter : nodes_[id].quarters) again(level - 1, quarter);
  };
  nodes[0] = leaves[0] = 1;
  keep(std::max<int>(nodes_[root].level, kLowestNode), root);
  for (Id id = 1; id < nodes.size(); ++id) {
    const Node& node = nodes_[id];
    if (node.last_used <= *recent && node.last_used + 1 < now()) continue;
    keep(node.level, id);
    keep(node.level - 1, node.result);
    keep(node.level - 1, node.short_result);
  }
}

bool SquareTable::collect(Id& root) {
  can_double_ = false;
  std::vector<Id> node_ids(nodes_taken_);
  std::vector<Id> leaf_ids(leaves_taken_);
  mark(root, node_ids, leaf_ids);
  const size_t nodes = renumber(node_ids);
  const size_t leaves = renumber(leaf_ids);
  if (nodes > nodes_.size() / 4 * 3 || leaves > leaf_room() / 4 * 3) return false;

  for (Id id = 1; id < leaf_ids.size(); ++id) {
    if (leaf_ids[id] == kUnknown) continue;
    for (int i = 0; i < planes_; ++i) leaves_[size_t{leaf_ids[id]} * planes_ + i] = leaf(id)[i];
  }
  for (Id id = 1; id < node_ids.size(); ++id) {
    if (node_ids[id] == kUnknown) continue;
    Node& node = nodes_[node_ids[id]] = nodes_[id];
    const std::vector<Id>& below = node.level == kLowestNode ? leaf_ids : node_ids;
    for (Id& quarter : node.quarters) quarter = below[quarter];
    for (Id* known : {&node.result, &node.short_result})
      *known = *known == kUnknown ? kUnknown : below[*known];
  }
  ticks_ += kTicksToFill;
  nodes_taken_ = nodes;
  leaves_taken_ = leaves;
  index_nodes();
  index_leaves();
  root = node_ids[root];
  return true;
}

void SquareTable::forget() {
  ticks_ += kTicksToFill;
  nodes_[0] = {};
  std::fill_n(leaves_.begin(), planes_, HashLeaf{});
  nodes_taken_ = leaves_taken_ = 1;
  index_nodes();
  index_leaves();
}

}  // namespace lifed
