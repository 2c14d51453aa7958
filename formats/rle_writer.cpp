#include <fmt/format.h>

#include <charconv>

#include "formats/writers.hpp"
#include "life/base/huge_pages.hpp"
#include "life/base/limits.hpp"
#include "life/board/scan.hpp"

namespace lifed {
namespace {

/// Turns a board's strips, in reading order, into RLE runs on lines of at most 70 characters.
class RunWriter {
 public:
  RunWriter(std::string header, const Box& box, uint64_t population, const Budget& budget)
      : budget_(budget),
        text_(std::move(header)),
        left_(static_cast<uint64_t>(box.x.first)),
        y_(static_cast<uint64_t>(box.y.first)) {
    // Reserve enough for a soup, at about 1.6 characters for each live cell.
    text_.reserve(text_.size() +
                  static_cast<size_t>(std::min<uint64_t>(
                      population + population / 2 + population / 8, limits::kExportBytes)));
    prefer_huge_pages(text_);
  }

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
      if (word != 0) add_word(word, base);
      base += 64;
    }
  }

  std::string finish() && {
    end_live_run();
    put(1, '!');
    text_.append(line_.data(), used_).push_back('\n');
    return std::move(text_);
  }

 private:
  static constexpr size_t kLineLength = 70;
  static constexpr size_t kMostDigits = 20;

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

  /// Adds the runs in a non-zero word of 64 cells, which starts `base` cells from the box's left.
  /// The word's first run may continue the pending run, and its last run is left pending.
  void add_word(uint64_t word, uint64_t base) {
    uint64_t edges = word ^ (word << 1);
    const auto take_edge = [&edges] {
      return std::countr_zero(std::exchange(edges, edges & (edges - 1)));
    };
    int start = take_edge();
    int end = take_edge();
    if (base + start != x_) {
      end_live_run();
      put(base + start - x_, 'b');
    }
    uint64_t live = live_ + (end - start);
    size_t used = used_;  // A local, since a member would be reloaded after each character.
    while (edges != 0) {
      start = take_edge();
      used = put_after(used, live, 'o');
      used = put_after(used, start - end, 'b');
      end = take_edge();
      live = end - start;
    }
    used_ = used;
    live_ = live;
    x_ = base + end;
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
    used_ = put_after(used_, count, tag, prefix);
  }

  /// Adds a run to a line of `used` characters, and returns how many the line then has.
  [[gnu::always_inline]] size_t put_after(size_t used, uint64_t count, char tag,
                                          char prefix = '\0') {
    if (count < 10) {
      line_[used] = static_cast<char>('0' + count);
      used += count > 1 ? 1 : 0;
    } else {
      used = std::to_chars(&line_[used], &line_[used + kMostDigits], count).ptr - line_.data();
    }
    if (prefix != '\0') line_[used++] = prefix;
    line_[used++] = tag;
    return used > kLineLength ? break_line(used) : used;
  }

  /// Ends a line that has grown too long before its last run, which moves to the next line. Returns
  /// the length of that next line.
  [[gnu::noinline]] size_t break_line(size_t used) {
    size_t length = used - 1;
    while (std::isdigit(line_[length - 1]) != 0 || line_[length - 1] >= 'p') --length;
    text_.append(line_.data(), length).push_back('\n');
    check_export_size(text_.size(), budget_);
    return std::copy(&line_[length], &line_[used], line_.data()) - line_.data();
  }

  const Budget& budget_;
  std::string text_;
  /// The current line, with room for one run too many: a count and two letters.
  std::array<char, kLineLength + kMostDigits + 2> line_{};
  size_t used_ = 0;
  const uint64_t left_;
  uint64_t y_;
  uint64_t x_ = 0;     ///< The distance from the left of the box to the end of the last live run.
  uint64_t live_ = 0;  ///< The length of that run, which the next strip may continue.
  int state_ = 0;      ///< That run's state, or 0 if the rule has only two states.
};

}  // namespace

std::string write_rle(const Board& board, const Notes& notes, const Budget& budget) {
  const Box box = board.box();
  RunWriter writer(
      fmt::format("#CXRLE Pos={},{} Gen={}\n{}x = {}, y = {}, rule = {}\n", box.x.first,
                  box.y.first, board.generation().str(), write_notes(notes), box.x.size(),
                  box.y.size(), to_string(board.rule())),
      box, board.population(), budget);
  scan(board, box, [&](const Strip& strip) { writer.add(strip); });
  return std::move(writer).finish();
}

}  // namespace lifed
