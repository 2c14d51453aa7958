#include "life/hashlife.hpp"

#include "life/tree_builder.hpp"

namespace lifed {
namespace {

constexpr int kLowestNode = Quadtree::kLeafLevel + 1;
constexpr int kSliceWork = 6000;
constexpr int kMostCollections = 200;
constexpr size_t kFirstRoom = size_t{1} << 13;
constexpr size_t kMostRoom = size_t{1} << 30;

/// From a quadtree's order of rows to HashLife's, and back.
Quadtree::Leaf transposed(const Quadtree::Leaf& leaf) {
  Quadtree::Leaf out;
  for (int y = 0; y < Quadtree::kLeafSide; ++y) out[y % 4 * 4 + y / 4] = leaf[y];
  return out;
}

uint64_t mix(uint64_t a, uint64_t b) {
  __extension__ using Product = unsigned __int128;
  const Product product = Product{a ^ 0x9e3779b97f4a7c15} * (b ^ 0xbf58476d1ce4e5b9);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

template <class T>
void reserve(std::vector<T>& items, size_t size) {
  if (size <= items.capacity()) return;
  // Pages cost nothing until they are used, and each move pays for all of them again.
  std::vector<T> larger;
  larger.reserve(std::max(size, std::min<size_t>(16 * size, size_t{1} << 25)));
  prefer_huge_pages(larger);
  larger.assign(items.begin(), items.end());
  items.swap(larger);
}

}  // namespace

HashLife::HashLife(Rule rule, std::shared_ptr<TableMemory> memory)
    : rule_(std::move(rule)),
      planes_(rule_.planes()),
      memory_(std::move(memory)),
      node_room_(kFirstRoom),
      leaf_room_(kFirstRoom) {
  nodes_.reserve(node_room_);
  leaves_.reserve(leaf_room_ * planes_);
  node_index_.resize(2 * node_room_);
  leaf_index_.resize(2 * leaf_room_);
  memory_->used += bytes_for(node_room_, leaf_room_);
  forget();
}

HashLife::~HashLife() { memory_->used -= bytes_for(node_room_, leaf_room_); }

// Finding squares

inline uint32_t HashLife::hash_of(int level, const Quarters& quarters) {
  return static_cast<uint32_t>(mix(quarters[0] | uint64_t{quarters[1]} << 32,
                                   (quarters[2] | uint64_t{quarters[3]} << 32) + level) *
                                   0x94d049bb133111eb >>
                               32);
}

inline HashLife::Id HashLife::join(int level, const Quarters& quarters, uint32_t hash) {
  if ((quarters[0] | quarters[1] | quarters[2] | quarters[3]) == 0) return 0;
  HashIndex::Slot& slot = node_index_.find(hash, [&](Id id) {
    const Node& node = nodes_[id];
    return node.quarters[0] == quarters[0] && node.quarters[1] == quarters[1] &&
           node.quarters[2] == quarters[2] && node.quarters[3] == quarters[3] &&
           node.level == level;
  });
  if (slot.id != 0) return slot.id;
  stopped_ = stopped_ || nodes_.size() == node_room_;
  if (stopped_) return 0;
  slot = {hash, static_cast<Id>(nodes_.size())};
  nodes_.push_back({quarters, static_cast<int16_t>(level)});
  return slot.id;
}

HashLife::Id HashLife::intern(const HashLeaf* planes) {
  if ((planes[0][0] | planes[0][1] | planes[0][2] | planes[0][3]) == 0) return 0;
  uint64_t mixed = 0;
  for (int i = 0; i < planes_; ++i)
    mixed = mix(mix(planes[i][0], planes[i][1]) + mixed, mix(planes[i][2], planes[i][3]));
  const auto hash = static_cast<uint32_t>(mixed >> 32);
  HashIndex::Slot& slot = leaf_index_.find(hash, [&](Id id) {
    const HashLeaf* stored = &leaves_[size_t{id} * planes_];
    uint64_t differing = 0;
    for (int i = 0; i < planes_; ++i) {
      for (int j = 0; j < 4; ++j) differing |= stored[i][j] ^ planes[i][j];
    }
    return differing == 0;
  });
  if (slot.id != 0) return slot.id;
  stopped_ = stopped_ || leaves_.size() == leaf_room_ * planes_;
  if (stopped_) return 0;
  slot = {hash, static_cast<Id>(leaves_.size()) / planes_};
  for (int i = 0; i < planes_; ++i) leaves_.push_back(planes[i]);
  return slot.id;
}

// Stepping

HashLife::Id HashLife::step_leaves(const Quarters& leaves, int generations) {
  const auto at = [&](int i) { return &leaves_[size_t{leaves[i]} * planes_]; };
  std::array<HashLeaf, kMostPlanes> planes;
  kernel_(rule_, {at(0), at(1), at(2), at(3)}, generations, planes.data());
  return intern(planes.data());
}

/// The middle half of a square of `level`.
HashLife::Id HashLife::middle(int level, const Quarters& quarters) {
  if (quarters == Quarters{}) return 0;
  if (level == kLowestNode) return step_leaves(quarters, 0);
  const auto inner = [&](int i) { return nodes_[quarters[i]].quarters[3 - i]; };
  return join(level - 1, {inner(0), inner(1), inner(2), inner(3)});
}

inline HashLife::Id HashLife::result(Id id, int power) {
  Node& node = nodes_[id];
  node.last_used = slice_;
  const bool full = power >= node.level - 2;
  const Id known = full ? node.result : node.short_power == power ? node.short_result : kUnknown;
  if (known != kUnknown) return known;
  stopped_ = stopped_ || work_left_ <= 0;
  if (stopped_) return 0;
  const Id found = compute(node, power);
  if (stopped_) return 0;
  // Counted on the way back, so that every slice finishes something however deep the tree.
  --work_left_;
  (full ? node.result : node.short_result) = found;
  if (!full) node.short_power = static_cast<int16_t>(power);
  return found;
}

/// All are looked for before any is stepped, so that their cache misses overlap.
template <size_t kCount>
inline std::array<HashLife::Id, kCount> HashLife::results(
    int level, const std::array<Quarters, kCount>& squares, int power) {
  std::array<uint32_t, kCount> ids;
  for (size_t i = 0; i < kCount; ++i) {
    ids[i] = hash_of(level, squares[i]);
    node_index_.prefetch(ids[i]);
  }
  for (const uint32_t hash : ids) __builtin_prefetch(&nodes_[node_index_.guess(hash)]);
  for (size_t i = 0; i < kCount; ++i) ids[i] = join(level, squares[i], ids[i]);
  for (const Id id : ids) {
    const Node& node = nodes_[id];
    if (node.result != kUnknown) continue;
    for (const Id quarter : node.quarters) {
      __builtin_prefetch(level == kLowestNode
                             ? static_cast<const void*>(&leaves_[size_t{quarter} * planes_])
                             : &nodes_[quarter]);
    }
  }
  for (Id& id : ids) id = result(id, power);
  return ids;
}

/// Nine overlapping squares go the first half of the way, and four made from their results go the
/// second. For a short step the nine only give their middles.
HashLife::Id HashLife::compute(const Node& node, int power) {
  if (node.level == kLowestNode) return step_leaves(node.quarters, 1 << std::min(power, 3));
  const int level = node.level - 1;
  const Quarters& nw = nodes_[node.quarters[0]].quarters;
  const Quarters& ne = nodes_[node.quarters[1]].quarters;
  const Quarters& sw = nodes_[node.quarters[2]].quarters;
  const Quarters& se = nodes_[node.quarters[3]].quarters;
  const std::array<Quarters, 5> between{{{nw[1], ne[0], nw[3], ne[2]},
                                         {nw[2], nw[3], sw[0], sw[1]},
                                         {nw[3], ne[2], sw[1], se[0]},
                                         {ne[2], ne[3], se[0], se[1]},
                                         {sw[1], se[0], sw[3], se[2]}}};
  std::array<Id, 5> inner;
  Quarters corner;
  if (power >= node.level - 2) {
    inner = results(level, between, power);
    for (int i = 0; i < 4; ++i) corner[i] = result(node.quarters[i], power);
  } else {
    for (int i = 0; i < 5; ++i) inner[i] = middle(level, between[i]);
    corner = {middle(level, nw), middle(level, ne), middle(level, sw), middle(level, se)};
  }
  if (stopped_) return 0;
  const auto [north, west, centre, east, south] = inner;
  return join(level, results<4>(level,
                                {{{corner[0], north, west, centre},
                                  {north, corner[1], centre, east},
                                  {west, centre, corner[2], south},
                                  {centre, east, south, corner[3]}}},
                                power));
}

void HashLife::crop() {
  for (; level_ > kLowestNode; --level_) {
    const Quarters& quarters = nodes_[root_].quarters;
    for (int i = 0; i < 16; ++i) {
      if (i % 4 != 3 - i / 4 && nodes_[quarters[i / 4]].quarters[i % 4] != 0) return;
    }
    root_ = middle(level_, quarters);
  }
}

void HashLife::expand() {
  const auto [nw, ne, sw, se] = nodes_[root_].quarters;
  root_ = join(level_ + 1, {join(level_, {0, 0, 0, nw}), join(level_, {0, 0, ne, 0}),
                            join(level_, {0, sw, 0, 0}), join(level_, {se, 0, 0, 0})});
  ++level_;
}

HashLife::Progress HashLife::step(int power) {
  const std::pair before(root_, level_);
  stopped_ = false;
  work_left_ = kSliceWork;
  ++slice_;
  crop();
  // With the pattern in the middle quarter, even the speed of light keeps it in the middle half.
  for (const int wanted = std::max(level_, power + 1) + 2; level_ < wanted;) expand();
  root_ = result(root_, power);
  --level_;
  if (!stopped_) {
    collections_in_step_ = 0;
    generation_ += Count(1) << power;
    saved_ = nullptr;
    return Progress::done;
  }
  std::tie(root_, level_) = before;
  if (work_left_ <= 0 || grow() || collect()) return Progress::unfinished;
  const QuadtreePtr pattern = save();
  forget();
  load(pattern);
  return Progress::collected;
}

// Memory

size_t HashLife::bytes_for(size_t nodes, size_t leaves) const {
  constexpr size_t kIndex = 2 * sizeof(HashIndex::Slot);
  return nodes * (sizeof(Node) + kIndex) + leaves * (planes_ * sizeof(HashLeaf) + kIndex);
}

/// Doubles the table that is full, if there is memory for it.
bool HashLife::grow() {
  const bool nodes = nodes_.size() == node_room_;
  const size_t more = nodes ? bytes_for(node_room_, 0) : bytes_for(0, leaf_room_);
  size_t& room = nodes ? node_room_ : leaf_room_;
  if (room * planes_ >= kMostRoom || memory_->used + more > memory_->total) return false;
  nodes ? reserve(nodes_, 2 * room) : reserve(leaves_, 2 * room * planes_);
  (nodes ? node_index_ : leaf_index_).resize(4 * room);
  room *= 2;
  memory_->used += more;
  return true;
}

/// Sets to 1 the places of the pattern's squares, and of the most recently used and their results.
void HashLife::mark(std::vector<Id>& nodes, std::vector<Id>& leaves) const {
  std::vector<uint32_t> sample;
  for (size_t id = 0; id < nodes_.size(); id += 61) sample.push_back(nodes_[id].last_used);
  const auto recent = sample.end() - 1 - std::ssize(sample) / 6;
  std::ranges::nth_element(sample, recent);
  const auto keep = [&](const Node& parent, Id id) {
    if (id != kUnknown) (parent.level == kLowestNode ? leaves : nodes)[id] = 1;
  };
  nodes[0] = leaves[0] = nodes[root_] = 1;
  for (size_t id = 1; id < nodes_.size(); ++id) {
    const Node& node = nodes_[id];
    if (node.last_used <= *recent && node.last_used != slice_) continue;
    nodes[id] = 1;
    keep(node, node.result);
    keep(node, node.short_result);
  }
  // A square's quarters have lower numbers than it.
  for (size_t id = nodes_.size() - 1; id > 0; --id) {
    if (nodes[id] == 0) continue;
    for (const Id quarter : nodes_[id].quarters) keep(nodes_[id], quarter);
  }
}

bool HashLife::collect() {
  // A step may need more at once than is ever kept, and so never end.
  if (++collections_in_step_ > kMostCollections) return false;
  std::vector<Id> node_ids(nodes_.size());
  std::vector<Id> leaf_ids(leaves_.size() / planes_);
  mark(node_ids, leaf_ids);
  const auto renumber = [](std::vector<Id>& ids) {
    Id next = 0;
    for (Id& id : ids) id = id != 0 ? next++ : kUnknown;
    return next;
  };
  if (renumber(node_ids) > node_room_ / 4 * 3 || renumber(leaf_ids) > leaf_room_ / 4 * 3)
    return false;

  stopped_ = false;
  std::vector<HashLeaf> old_leaves = leaves_;
  leaves_.resize(planes_);
  leaf_index_.clear();
  for (size_t id = 1; id < leaf_ids.size(); ++id) {
    if (leaf_ids[id] != kUnknown) intern(&old_leaves[id * planes_]);
  }
  node_index_.clear();
  Id kept = 1;
  for (size_t id = 1; id < node_ids.size(); ++id) {
    if (node_ids[id] == kUnknown) continue;
    Node& node = nodes_[kept] = nodes_[id];
    const std::vector<Id>& below = node.level == kLowestNode ? leaf_ids : node_ids;
    for (Id& quarter : node.quarters) quarter = below[quarter];
    for (Id* known : {&node.result, &node.short_result})
      *known = *known == kUnknown ? kUnknown : below[*known];
    const uint32_t hash = hash_of(node.level, node.quarters);
    node_index_.find(hash, [](Id /*id*/) { return false; }) = {hash, kept++};
  }
  nodes_.resize(kept);
  root_ = node_ids[root_];
  return true;
}

void HashLife::forget() {
  nodes_.assign(1, {.quarters = {}, .level = 0, .result = 0});
  collections_in_step_ = 0;
  leaves_.assign(planes_, {});
  node_index_.clear();
  leaf_index_.clear();
  saved_ = nullptr;
}

// In and out

bool HashLife::try_load(const Quadtree::Squares& squares) {
  stopped_ = false;
  std::vector<Id> ids(squares.leaves.size() / planes_);
  for (Id id = 1; id < ids.size(); ++id) {
    std::array<HashLeaf, kMostPlanes> planes{};
    for (int i = 0; i < planes_; ++i)
      planes[i] = std::bit_cast<HashLeaf>(transposed(squares.leaf(id)[i]));
    ids[id] = intern(planes.data());
  }
  level_ = Quadtree::kLeafLevel;
  for (const std::vector<Quarters>& level : squares.levels) {
    ++level_;
    std::vector<Id> above;
    above.reserve(level.size());
    for (const auto [nw, ne, sw, se] : level)
      above.push_back(join(level_, {ids[nw], ids[ne], ids[sw], ids[se]}));
    ids = std::move(above);
  }
  root_ = ids.back();
  return !stopped_;
}

void HashLife::load(const QuadtreePtr& tree) {
  if (tree == saved_) return;
  saved_ = nullptr;
  for (bool forgotten = false; !try_load(tree->squares());) {
    if (grow()) continue;
    if (std::exchange(forgotten, true)) refuse_for_memory(memory_->total);
    forget();
  }
  if (generation_ != tree->generation()) loaded_at_ = tree->generation();
  generation_ = tree->generation();
  saved_ = tree;
}

QuadtreePtr HashLife::save() {
  if (saved_) return saved_;
  saved_ = std::make_shared<Quadtree>(
      rule_, generation_,
      extract(
          planes_, level_, root_, [this](int /*level*/, Id id) { return nodes_[id].quarters; },
          [this](Id id, int plane) {
            return transposed(std::bit_cast<Quadtree::Leaf>(leaves_[size_t{id} * planes_ + plane]));
          }));
  return saved_;
}

}  // namespace lifed
