#include "gpu/trial.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <numeric>
#include <random>
#include <sstream>
#include <tuple>

#include "gpu/support_kernels.hpp"

namespace lifed::gpu {
namespace {

using Cells = std::vector<std::vector<uint8_t>>;

Sheet soup(const Rect& rect, std::mt19937_64& random) {
  Sheet sheet(rect);
  std::generate_n(sheet.row(rect.top), sheet.bytes() / sizeof(uint64_t), std::ref(random));
  return sheet;
}

void overlay(Cells& cells, const Sheet& sheet) {
  const Rect& rect = sheet.rect();
  for (int y = rect.top; y < rect.bottom; ++y) {
    for (int x = rect.left; x < rect.right; ++x) {
      cells[y][x] = sheet.row(y)[(x - sheet.origin()) / 64] >> (x % 64) & 1;
    }
  }
}

Cells step_plainly(const Cells& cells, const Trial& trial) {
  const auto [width, height, wraps_across, wraps_down] = trial.shape;
  Cells next = cells;
  for (int y = 0; y < height; ++y) {
    std::vector<int> column(width + 2);
    for (int row = y - 1; row <= y + 1; ++row) {
      if (!wraps_down && (row < 0 || row >= height)) continue;
      const auto& source = cells[(row + height) % height];
      for (int x = 0; x < width; ++x) column[x + 1] += source[x];
    }
    if (wraps_across) {
      column[0] = column[width];
      column[width + 1] = column[1];
    }
    for (int x = 0; x < width; ++x) {
      const int neighbours = column[x] + column[x + 1] + column[x + 2] - cells[y][x];
      next[y][x] = (cells[y][x] != 0 ? trial.rule.survival : trial.rule.birth) >> neighbours & 1;
    }
  }
  return next;
}

bool tallies(const Tally& tally, const Cells& cells, const Rect& rect) {
  Tally plain;
  for (int y = rect.top; y < rect.bottom; ++y) {
    for (int x = rect.left; x < rect.right; ++x) {
      if (cells[y][x] != 0) merge(plain, {1, {x, y, x + 1, y + 1}});
    }
  }
  const auto parts = [](const Tally& of) {
    return std::tuple(of.population, of.box.left, of.box.top, of.box.right, of.box.bottom);
  };
  return parts(tally) == parts(plain);
}

Rect random_part(const Shape& shape, std::mt19937_64& random) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const int left = below(shape.width);
  const int top = below(shape.height);
  return {left, top, left + 1 + below(shape.width - left), top + 1 + below(shape.height - top)};
}

}  // namespace

std::vector<Trial> opening_trials() {
  const Rule day_and_night{0b111001000, 0b111011000};
  return {{{3901, 37, true, true}, {}, 17, 1},
          {{3901, 37, false, false}, {}, 9, 2},
          {{301, 37, true, false}, day_and_night, 9, 3}};
}

Trial random_trial(uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  constexpr std::array kWidths{1, 2, 3, 7, 9, 120, 127, 128, 129, 255, 3833, 3840, 3841, 7700};
  const int height = 1 + below(below(2) == 0 ? 9 : 90);
  Trial trial{{kWidths[below(kWidths.size())], height, below(3) != 0, below(3) != 0},
              {},
              1 + below(26),
              seed};
  if (below(2) == 0) trial.rule = {below(512) & ~1U, static_cast<unsigned>(below(512))};
  return trial;
}

void run_trial(Device& device, const Trial& trial) {
  const Shape& shape = trial.shape;
  std::mt19937_64 random(trial.seed);
  const Field start = device.make_field(shape);
  Cells expected(shape.height, std::vector<uint8_t>(shape.width));
  for (const Rect& rect : {shape.all(), random_part(shape, random)}) {
    const Sheet sheet = soup(rect, random);
    device.write(start, sheet);
    overlay(expected, sheet);
  }
  const Field end = device.step(start, trial.rule, trial.generations);

  Cells found = expected;
  overlay(found, device.read(start, shape.all()));
  const bool start_kept = found == expected;
  for (int i = 0; i < trial.generations; ++i) expected = step_plainly(expected, trial);
  const Rect part = random_part(shape, random);
  for (const Rect& rect : {shape.all(), part}) overlay(found, device.read(end, rect));
  if (start_kept && found == expected && tallies(device.survey(end, part), expected, part)) return;
  std::ostringstream why;
  why << "the GPU differs from the CPU on a test board of " << shape.width << " by " << shape.height
      << " cells, with seed " << trial.seed;
  throw Error(why.str());
}

double measure_rate(Device& device, const Shape& shape, int generations) {
  // The kernel does the same work whatever the cells are, so none are written.
  const Field field = device.make_field(shape);
  const auto seconds = [&](int steps) {
    const auto start = std::chrono::steady_clock::now();
    device.survey(device.step(field, {}, steps), field.shape.all());
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  seconds(2 * kConwayDepth);  // An untimed run fills the memory pool.
  // Take the faster of two runs, since an idle GPU takes a moment to raise its clock.
  const double least = std::min(seconds(generations), seconds(generations));
  return static_cast<double>(shape.width) * shape.height * generations / least;
}

Shape calibration_shape(int warps, size_t free_bytes) {
  constexpr int kStripHeight = 512;
  constexpr size_t kFieldsWhileStepping = 3;
  // A power of two that divides the warps, so that every warp gets a strip.
  const int strips_across = std::gcd(warps, 8);
  Shape shape{strips_across * Pass::kStripBlocks * kBlockCells,
              warps / strips_across * kStripHeight, true, true};
  while (shape.height > 1 && kFieldsWhileStepping * shape.size() * sizeof(Block) > free_bytes / 2)
    shape.height /= 2;
  return shape;
}

double measure_peak_rate(Device& device) {
  const int warps = device.driver().warps();
  const Shape shape = calibration_shape(warps, device.driver().free_bytes());
  return measure_rate(device, shape, 256) / useful_share(shape, warps);
}

}  // namespace lifed::gpu
