#include <fmt/format.h>

#include <charconv>

#include "formats/rle.hpp"
#include "life/limits.hpp"
#include "life/refusal.hpp"
#include "life/scan.hpp"

namespace lifed {
namespace {

/// Turns strips into runs, on lines of at most 70 characters.
class RunWriter {
 public:
  RunWriter(std::string header, const Box& box)
      : text_(std::move(header)),
        left_(static_cast<uint64_t>(box.x.first)),
        y_(static_cast<uint64_t>(box.y.first)) {}

  // Distances are unsigned and wrap, which is exact for any two 64-bit addresses.
  void add(const Strip& strip) {
    if (const auto y = static_cast<uint64_t>(strip.y); y != y_) {
      end_live_run();
      put(y - y_, '$');
      y_ = y;
      x_ = 0;
    }
    uint64_t base = static_cast<uint64_t>(strip.x) - left_;
    for (uint64_t word : strip.bits) {
      while (word != 0) {
        const int start = std::countr_zero(word);
        const int length = std::countr_one(word >> start);
        word &= word + (uint64_t{1} << start);
        if (base + start != x_) {
          end_live_run();
          put(base + start - x_, 'b');
        }
        live_ += length;
        x_ = base + start + length;
      }
      base += 64;
    }
  }

  std::string finish() && {
    end_live_run();
    put(1, '!');
    end_line(used_);
    return std::move(text_);
  }

 private:
  static constexpr size_t kLineLength = 70;

  void end_live_run() {
    if (live_ != 0) put(live_, 'o');
    live_ = 0;
  }

  void put(uint64_t count, char tag) {
    const size_t start = used_;
    if (count < 10) {
      line_[used_] = static_cast<char>('0' + count);
      used_ += count > 1 ? 1 : 0;
    } else {
      used_ = std::to_chars(&line_[used_], line_.end(), count).ptr - line_.data();
    }
    line_[used_++] = tag;
    if (used_ > kLineLength) end_line(start);
  }

  /// Writes out the first `length` characters, and starts the next line with the rest.
  void end_line(size_t length) {
    text_.append(line_.data(), length).push_back('\n');
    std::copy(&line_[length], &line_[used_], line_.data());
    used_ -= length;
    if (text_.size() > limits::kExportBytes) {
      throw Refusal(Code::limit, fmt::format("the pattern takes more than {} MiB as RLE",
                                             limits::kExportBytes / limits::kMebibyte));
    }
  }

  std::string text_;
  std::array<char, 128> line_{};
  size_t used_ = 0;
  const uint64_t left_;
  uint64_t y_;
  uint64_t x_ = 0;     ///< From the left of the box to the end of the last live run.
  uint64_t live_ = 0;  ///< The length of that run, which the next strip may continue.
};

}  // namespace

std::string write_rle(const Board& board) {
  const Box box = board.box();
  RunWriter writer(
      fmt::format("#CXRLE Pos={},{} Gen={}\nx = {}, y = {}, rule = {}\n", box.x.first, box.y.first,
                  board.generation().str(), box.x.size(), box.y.size(), to_string(board.rule())),
      box);
  scan(board, box, [&](const Strip& strip) { writer.add(strip); });
  return std::move(writer).finish();
}

}  // namespace lifed
