#include <gtest/gtest.h>

#include "gpu/trial.hpp"
#include "tests/support/emulator.hpp"

namespace lifed::gpu {
namespace {

void pass_trials(Device& device) {
  for (const Trial& trial : opening_trials()) ASSERT_NO_THROW(run_trial(device, trial));
  for (int seed = 0; seed < 300; ++seed) ASSERT_NO_THROW(run_trial(device, random_trial(seed)));
}

TEST(GpuKernel, MatchesTheReferenceOnEmulatedLanes) {
  Device device(test::open_emulator());
  pass_trials(device);
}

TEST(GpuKernel, MatchesTheReferenceOnARealGpu) {
  std::unique_ptr<Driver> driver;
  try {
    driver = open_cuda();
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
  Device device(std::move(driver));
  pass_trials(device);
}

TEST(GpuKernel, EachOpeningTrialCatchesOneWrongBit) {
  const auto faults = std::make_shared<test::Faults>();
  faults->wrong_results = true;
  Device device(test::open_emulator(faults));
  for (const Trial& trial : opening_trials()) EXPECT_THROW(run_trial(device, trial), Error);
}

/// Runs no kernel, and adds up how much stepping the passes that it is given would do.
class CountingDriver final : public Driver {
 public:
  CountingDriver(int warps, double& cell_updates) : warps_(warps), cell_updates_(cell_updates) {}

  std::string name() const override { return "counter"; }
  size_t free_bytes() override { return size_t{16} << 30; }
  int warps() const override { return warps_; }
  void* allocate(size_t /*bytes*/) override { return &memory_; }
  void release(void* /*memory*/) noexcept override {}
  void upload(void* /*device*/, const void* /*host*/, size_t /*bytes*/) override {}
  void download(void* /*host*/, const void* /*device*/, size_t /*bytes*/) override {}

  void launch(const Launch& kernel) override {
    const Pass* pass = std::get_if<Pass>(&kernel);
    if (pass == nullptr) return;
    // A pass takes as long as one warp's walk, however few of the device's warps have a strip.
    ASSERT_LE(pass->warps(), warps_);
    const double rows = pass->strip_height + 2 * kConwayDepth;
    cell_updates_ += rows * kConwayDepth * Pass::kStripBlocks * kBlockCells * warps_;
  }

 private:
  int warps_;
  double& cell_updates_;
  Block memory_{};
};

/// The share of the stepping that goes to the field's own cells, counted from the launches.
double counted_share(const Shape& shape, int warps) {
  double cell_updates = 0;
  Device device(std::make_unique<CountingDriver>(warps, cell_updates));
  device.step(device.make_field(shape), {}, kConwayDepth);
  return static_cast<double>(shape.width) * shape.height * kConwayDepth / cell_updates;
}

TEST(GpuCalibration, KeepsTheWholeDeviceBusy) {
  // A T4, an A100 and an H100 have 40, 108 and 132 multiprocessors, each with eight warps.
  for (const int warps : {320, 864, 1056}) {
    const Shape shape = calibration_shape(warps, size_t{16} << 30);
    EXPECT_GT(counted_share(shape, warps), 0.95) << warps;
    for (const Shape& other :
         {shape, Shape{8192, 8192, true, true}, Shape{70'000, 999, true, true}})
      EXPECT_DOUBLE_EQ(useful_share(other, warps), counted_share(other, warps)) << warps;
  }
  EXPECT_LT(counted_share({8192, 8192, true, true}, 1056), 0.45);
}

TEST(GpuCalibration, FitsADeviceWithLittleFreeMemory) {
  const auto faults = std::make_shared<test::Faults>();
  faults->memory = 200'000;
  Device device(test::open_emulator(faults));
  EXPECT_GT(measure_peak_rate(device), 0);
  EXPECT_EQ(faults->bytes_in_use, 0);
}

TEST(GpuDevice, FreesItsMemoryWithTheLastField) {
  const auto faults = std::make_shared<test::Faults>();
  Device device(test::open_emulator(faults));
  {
    const Field field = device.step(device.make_field({300, 300, true, true}), {}, 20);
    EXPECT_GT(faults->bytes_in_use, 0);
  }
  EXPECT_EQ(faults->bytes_in_use, 0);
}

}  // namespace
}  // namespace lifed::gpu
