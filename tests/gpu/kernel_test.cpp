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
