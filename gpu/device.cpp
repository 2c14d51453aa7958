#include "gpu/device.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace lifed::gpu {
namespace {

int depth_of(const Rule& rule) { return rule.is_conway() ? kConwayDepth : kTableDepth; }

/// Cuts a field into the tallest strips that still give every warp of the device a strip. Tall
/// strips waste least, since each strip also steps 2 * depth rows of its neighbours.
Pass plan_pass(const Shape& shape, const Rule& rule, int warps) {
  Pass pass{shape, rule, nullptr, nullptr, false, 0};
  const int strips_down = std::max(1, warps / pass.strips_across());
  pass.strip_height = std::max(2 * depth_of(rule), (shape.height + strips_down - 1) / strips_down);
  return pass;
}

}  // namespace

double useful_share(const Shape& shape, int warps) {
  const Pass pass = plan_pass(shape, {}, warps);
  const int64_t waves = (pass.warps() + warps - 1) / warps;
  const double rows = std::min(pass.strip_height, shape.height) + 2 * kConwayDepth;
  const double stepped =
      static_cast<double>(waves * warps) * rows * Pass::kStripBlocks * kBlockCells;
  return static_cast<double>(shape.width) * shape.height / stepped;
}

/// Recycles device memory, since allocating takes longer than a pass. A freed buffer is kept for
/// the next request of the same size, until no buffer is in use.
class Device::Pool : public std::enable_shared_from_this<Pool> {
 public:
  explicit Pool(Driver& driver) : driver_(&driver) {}

  template <class T>
  std::shared_ptr<T> take(size_t bytes) {
    return {static_cast<T*>(find(bytes)),
            [pool = shared_from_this(), bytes](T* memory) { pool->give_back(memory, bytes); }};
  }

  /// Detaches the pool from its driver, whose destruction frees all device memory.
  void close() {
    const std::scoped_lock lock(mutex_);
    driver_ = nullptr;
  }

 private:
  /// Enough for the fields and sheets of a few universes.
  static constexpr size_t kMostSpares = 32;

  void* find(size_t bytes) {
    const std::scoped_lock lock(mutex_);
    void* memory = nullptr;
    if (const auto spare = spares_.find(bytes); spare != spares_.end()) {
      memory = spares_.extract(spare).mapped();
    } else {
      if (spares_.size() > kMostSpares) release_spares();
      try {
        memory = driver_->allocate(bytes);
      } catch (const OutOfMemory&) {
        release_spares();
        memory = driver_->allocate(bytes);
      }
    }
    ++in_use_;
    return memory;
  }

  void give_back(void* memory, size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (driver_ == nullptr) return;
    spares_.emplace(bytes, memory);
    if (--in_use_ == 0) release_spares();
  }

  void release_spares() {
    for (const auto& spare : spares_) driver_->release(spare.second);
    spares_.clear();
  }

  std::mutex mutex_;  ///< Guards `driver_`, `spares_` and `in_use_`.
  Driver* driver_;
  std::multimap<size_t, void*> spares_;
  size_t in_use_ = 0;
};

Device::Device(std::unique_ptr<Driver> driver)
    : driver_(std::move(driver)), pool_(std::make_shared<Pool>(*driver_)) {}

Device::~Device() { pool_->close(); }

Field Device::make_field(const Shape& shape) {
  return {shape, pool_->take<Block>(shape.size() * sizeof(Block))};
}

void Device::write(const Field& field, const Sheet& sheet) {
  const auto plain = pool_->take<Block>(sheet.bytes());
  driver_->upload(plain.get(), sheet.row(sheet.rect().top), sheet.bytes());
  driver_->launch(Copy{field.shape, field.blocks.get(), sheet.rect(), plain.get(), true});
}

Sheet Device::read(const Field& field, const Rect& rect) {
  Sheet sheet(rect);
  const auto plain = pool_->take<Block>(sheet.bytes());
  driver_->launch(Copy{field.shape, field.blocks.get(), rect, plain.get(), false});
  driver_->download(sheet.row(rect.top), plain.get(), sheet.bytes());
  return sheet;
}

Tally Device::survey(const Field& field, const Rect& rect) {
  Tally tally;
  const auto total = pool_->take<Tally>(sizeof(tally));
  driver_->upload(total.get(), &tally, sizeof(tally));
  const int warps = std::min(rect.height(), 4 * driver_->warps());
  driver_->launch(Survey{field.shape, field.blocks.get(), rect, total.get(), warps});
  driver_->download(&tally, total.get(), sizeof(tally));
  return tally;
}

Field Device::step(const Field& field, const Rule& rule, int generations) {
  const Shape& shape = field.shape;
  const int depth = depth_of(rule);
  Pass pass = plan_pass(shape, rule, driver_->warps());

  Field current = field;
  for (; generations > 0; generations -= pass.deep ? depth : 1) {
    const Field next = make_field(shape);
    pass.from = current.blocks.get();
    pass.to = next.blocks.get();
    pass.deep = generations >= depth;
    if (shape.wraps_across) driver_->launch(Ghosts{shape, current.blocks.get()});
    driver_->launch(pass);
    current = next;
  }
  return current;
}

}  // namespace lifed::gpu
