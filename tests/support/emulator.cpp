#include "tests/support/emulator.hpp"

#include <array>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "gpu/pass.hpp"
#include "gpu/support_kernels.hpp"

namespace lifed::test {
namespace {

using gpu::Block;
using gpu::kLanes;

struct Lanes {
  std::array<uint32_t, kLanes> of{};
};

template <class Make>
Lanes each(Make make) {
  Lanes lanes;
  for (int i = 0; i < kLanes; ++i) lanes.of[i] = make(i);
  return lanes;
}

Lanes operator&(const Lanes& a, const Lanes& b) {
  return each([&](int i) { return a.of[i] & b.of[i]; });
}
Lanes operator|(const Lanes& a, const Lanes& b) {
  return each([&](int i) { return a.of[i] | b.of[i]; });
}
Lanes operator^(const Lanes& a, const Lanes& b) {
  return each([&](int i) { return a.of[i] ^ b.of[i]; });
}
Lanes operator~(const Lanes& a) {
  return each([&](int i) { return ~a.of[i]; });
}

/// As in CUDA, a lane that shuffles from beyond the warp gets its own value.
struct Warp {
  using Word = Lanes;

  static Word all(uint32_t bits) {
    return each([&](int) { return bits; });
  }
  static Word from_left(const Word& word) {
    return each([&](int i) { return word.of[i] << 1 | word.of[std::max(i - 1, 0)] >> 31; });
  }
  static Word from_right(const Word& word) {
    return each(
        [&](int i) { return word.of[i] >> 1 | word.of[std::min(i + 1, kLanes - 1)] << 31; });
  }
  template <class Make>
  static gpu::Quad<Word> gather(Make make) {
    gpu::Quad<Word> quad;
    for (int lane = 0; lane < kLanes; ++lane) {
      const Block block = make(lane);
      for (int i = 0; i < gpu::kBlockWords; ++i) quad.words[i].of[lane] = block.words[i];
    }
    return quad;
  }
  template <class Use>
  static void scatter(const gpu::Quad<Word>& quad, Use use) {
    for (int lane = 0; lane < kLanes; ++lane) {
      Block block;
      for (int i = 0; i < gpu::kBlockWords; ++i) block.words[i] = quad.words[i].of[lane];
      use(lane, block);
    }
  }
};

class Emulator final : public gpu::Driver {
 public:
  explicit Emulator(std::shared_ptr<Faults> faults) : faults_(std::move(faults)) {
    ++faults_->openings;
  }
  ~Emulator() override { faults_->bytes_in_use = 0; }

  std::string name() const override { return "emulator"; }
  size_t free_bytes() override { return faults_->memory - faults_->bytes_in_use; }
  int warps() const override { return 7; }

  void* allocate(size_t bytes) override {
    call();
    if (faults_->bytes_in_use + bytes > faults_->memory) throw gpu::OutOfMemory();
    // New memory is filled with noise, where CUDA's driver gives zeros, to catch a kernel that
    // relies on its contents.
    std::vector<uint8_t> memory(bytes, 0xb7);
    faults_->bytes_in_use += bytes;
    const std::scoped_lock lock(mutex_);
    void* address = memory.data();
    memory_[address] = std::move(memory);
    return address;
  }

  void release(void* memory) noexcept override {
    const std::scoped_lock lock(mutex_);
    faults_->bytes_in_use -= memory_.extract(memory).mapped().size();
  }

  void upload(void* device, const void* host, size_t bytes) override { copy(device, host, bytes); }
  void download(void* host, const void* device, size_t bytes) override {
    copy(host, device, bytes);
  }

  void launch(const gpu::Launch& kernel) override {
    call();
    std::visit([this](const auto& arguments) { this->run(arguments); }, kernel);
  }

 private:
  void call() {
    broken_ = faults_->calls++ == faults_->failing_call || broken_;
    if (faults_->sticky && faults_->failing_call >= 0 && faults_->calls > faults_->failing_call)
      throw gpu::StickyError("injected sticky fault");
    if (broken_) throw gpu::Error("injected fault");
  }

  void copy(void* to, const void* from, size_t bytes) {
    call();
    faults_->bytes_moved += bytes;
    std::memcpy(to, from, bytes);
  }

  void run(const gpu::Pass& pass) const {
    ++faults_->passes;
    with_kernel(pass, [&](auto kernel) {
      for (int64_t warp = pass.warps(); warp-- > 0;)
        decltype(kernel)::template run<Warp>(pass, warp);
    });
    if (faults_->wrong_results) pass.to[pass.shape.index(0, 0)].words[0] ^= 1;
  }

  template <class SupportJob>
  void run(const SupportJob& job) const {
    for (int64_t thread = job.threads(); thread-- > 0;) run_thread(job, thread);
  }

  std::shared_ptr<Faults> faults_;
  bool broken_ = false;
  std::mutex mutex_;  ///< Guards `memory_`.
  std::map<void*, std::vector<uint8_t>> memory_;
};

}  // namespace

std::unique_ptr<gpu::Driver> open_emulator(std::shared_ptr<Faults> faults) {
  return std::make_unique<Emulator>(std::move(faults));
}

}  // namespace lifed::test
