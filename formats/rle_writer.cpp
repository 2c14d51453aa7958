#include <fmt/format.h>

#include <charconv>

#include "formats/writers.hpp"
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
    if (!strip.ages.empty()) return add_states(strip);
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
    if (live_ == 0) return;
    if (state_ == 0) {
      put(live_, 'o');
    } else {
      put(live_, static_cast<char>('A' + (state_ - 1) % 24),
          state_ > 24 ? static_cast<char>('p' + (state_ - 25) / 24) : '\0');
    }
    live_ = 0;
  }

  void add_states(const Strip& strip) {
    strip.for_each_cell([&](Point cell) {
      const uint64_t x = static_cast<uint64_t>(cell.x) - left_;
      const int state = strip.state(cell);
      if (x != x_ || state != state_) end_live_run();
      if (x != x_) put(x - x_, '.');
      state_ = state;
      ++live_;
      x_ = x + 1;
    });
  }

  void put(uint64_t count, char tag, char prefix = '\0') {
    const size_t start = used_;
    if (count < 10) {
      line_[used_] = static_cast<char>('0' + count);
      used_ += count > 1 ? 1 : 0;
    } else {
      used_ = std::to_chars(&line_[used_], line_.end(), count).ptr - line_.data();
    }
    if (prefix != '\0') line_[used_++] = prefix;
    line_[used_++] = tag;
    if (used_ > kLineLength) end_line(start);
  }

  /// Writes out the first `length` characters, and starts the next line with the rest.
  void end_line(size_t length) {
    text_.append(line_.data(), length).push_back('\n');
    std::copy(&line_[length], &line_[used_], line_.data());
    used_ -= length;
    check_export_size(text_.size());
  }

  std::string text_;
  std::array<char, 128> line_{};
  size_t used_ = 0;
  const uint64_t left_;
  uint64_t y_;
  uint64_t x_ = 0;     ///< From the left of the box to the end of the last live run.
  uint64_t live_ = 0;  ///< The length of that run, which the next strip may continue.
  int state_ = 0;      ///< Its state, if the rule has more than two.
};

}  // namespace

std::string write_rle(const Board& board, const Notes& notes) {
  const Box box = board.box();
  RunWriter writer(
      fmt::format("#CXRLE Pos={},{} Gen={}\n{}x = {}, y = {}, rule = {}\n", box.x.first,
                  box.y.first, board.generation().str(), write_notes(notes), box.x.size(),
                  box.y.size(), to_string(board.rule())),
      box);
  scan(board, box, [&](const Strip& strip) { writer.add(strip); });
  return std::move(writer).finish();
}

}  // namespace lifed
