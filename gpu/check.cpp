// Tests the kernel on a real GPU, and then times it. `gpu/check` builds and runs this.

#include <cstdio>
#include <string_view>

#include "gpu/trial.hpp"

int main(int argc, char** argv) {
  using namespace lifed::gpu;
  try {
    Device device(open_cuda());
    for (const Trial& trial : opening_trials()) run_trial(device, trial);
    constexpr int kTrials = 500;
    for (int seed = 0; seed < kTrials; ++seed) run_trial(device, random_trial(seed));
    std::printf("%s: %d random trials passed\n", device.driver().name().c_str(), kTrials);
    if (argc > 1 && std::string_view(argv[1]) == "--no-timing") return 0;
    const double peak = measure_peak_rate(device);
    for (const int side : {4096, 16384, 65536}) {
      const Shape torus{side, side, true, true};
      std::printf("%d^2 torus, 1024 generations: %.2fe12 cells/s; calibration predicts %.2fe12\n",
                  side, measure_rate(device, torus, 1024) / 1e12,
                  peak * useful_share(torus, device.driver().warps()) / 1e12);
    }
    return 0;
  } catch (const std::exception& exception) {
    std::fprintf(stderr, "%s\n", exception.what());
    return 1;
  }
}
