#pragma once

#include <fstream>

#include "cli/subcommands.hpp"
#include "formats/canvas.hpp"
#include "formats/pattern.hpp"

namespace lifed::cli {

/// Writes the output files of `lifed run`: the final pattern or image, and the series. Its
/// constructor throws if a file could not be written, so that a long run does not fail at its end.
class Recorder {
 public:
  explicit Recorder(const RunOptions& options);

  /// Chooses the sampling interval for a run of `total` generations.
  void expect(const Count& total);
  /// The generations from one sample to the next.
  const Count& interval() const { return interval_; }
  void sample(const World& world);
  void finish(const World& world, const Notes& notes);

 private:
  const RunOptions& options_;
  Budget budget_;
  std::string format_;
  bool gzipped_ = false;
  Count interval_;
  std::ofstream series_;
  std::vector<PackedPicture> frames_;
  size_t frame_bytes_ = 0;
};

}  // namespace lifed::cli
