#include <fmt/format.h>

#include "formats/builtins.hpp"
#include "formats/rle.hpp"
#include "formats/rle_header.hpp"
#include "life/editor.hpp"

namespace lifed {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_blank(char c) { return kBlanks.find(c) != std::string_view::npos; }

/// Where the top-left of the data goes.
Point place(const RleHeader& header, const Grid& grid) {
  if (header.position) return *header.position;
  if (!grid.x.bounded() && !grid.y.bounded()) return {0, 0};
  const auto fits = [](const Axis& axis, Wide size) {
    return size > 0 && (!axis.bounded() || size <= axis.size());
  };
  if (fits(grid.x, header.width) && fits(grid.y, header.height)) {
    return {static_cast<int64_t>(-(header.width / 2)), static_cast<int64_t>(-(header.height / 2))};
  }
  return {-(grid.x.size() / 2), -(grid.y.size() / 2)};
}

/// Reads runs such as `3o2b$`. Cells gather as bits in a stretch of the current row, and go to the
/// editor a stretch at a time.
class RunReader {
 public:
  RunReader(const Source& source, const RleHeader& header, const Board& blank, const Budget& budget)
      : source_(source),
        header_(header),
        bounds_(blank.grid().box()),
        corner_(place(header, blank.grid())),
        editor_(blank, budget),
        next_(header.cells),
        end_(source.end()),
        stretch_x_(corner_.x),
        y_(corner_.y) {}

  Board read() && {
    bool closed = false;
    while (!closed) {
      read_short_runs();
      if (next_ == end_) break;
      closed = read_any_run();
    }
    const Wide rows = y_ - corner_.y + (stretch_x_ + filled_ > corner_.x ? 1 : 0);
    flush();
    if (!closed && rows < header_.height) {
      source_.refuse(end_, fmt::format("the pattern is cut short: there is no \"!\", and only {} "
                                       "of its {} rows",
                                       rows, header_.height));
    }
    if (!closed && !header_.has_size && !seen_life_) refuse_character(header_.cells);
    return std::move(editor_).finish().board;
  }

 private:
  static constexpr unsigned kStretch = 8192;

  /// Nearly all of a soup is `b` and `o` with counts below ten. No branch here depends on which.
  void read_short_runs() {
    const char* p = next_;
    unsigned filled = filled_;
    while (end_ - p >= 2 && filled < kStretch) {
      const unsigned digit = static_cast<unsigned char>(*p) - '1';
      const unsigned counted = digit < 9 ? 1 : 0;
      const unsigned count = 1 + (digit & (0 - counted));
      const char tag = p[counted];
      const uint64_t alive = tag == 'o' ? 1 : 0;
      if (tag != static_cast<char>('b' + alive * ('o' - 'b'))) break;
      const uint64_t run = (alive << count) - alive;
      bits_[filled / 64] |= run << (filled % 64);
      bits_[filled / 64 + 1] |= (run >> 1) >> (63 - filled % 64);
      filled += count;
      p += counted + 1;
    }
    next_ = p;
    filled_ = filled;
  }

  /// Returns true at the closing `!`.
  bool read_any_run() {
    if (is_line_end(*next_) || is_blank(*next_)) {
      ++next_;
      return false;
    }
    if (*next_ == '#') {
      next_ = std::find_if(next_, end_, is_line_end);
      return false;
    }
    const Wide count = read_count();
    const char* tag = next_++;
    switch (*tag) {
      case '!': return true;
      case '$':
        flush();
        y_ += count;
        stretch_x_ = corner_.x;
        break;
      case 'b':
      case '.': skip(count); break;
      case 'x':
      case 'y':
        if (next_ != end_ && *next_ >= 'A' && *next_ <= 'X') refuse_state(tag);
        [[fallthrough]];
      case 'z':
      case 'o':
      case 'A': add_live(count); break;
      default:
        if (*tag >= 'B' && *tag <= 'X' && header_.has_size) refuse_state(tag);
        refuse_character(tag);
    }
    return false;
  }

  /// A count may be split over lines, as mail programs do, but not by a blank within one.
  Wide read_count() {
    if (!is_digit(*next_)) return 1;
    const char* start = next_;
    if (*start == '0') source_.refuse(start, "a count cannot start with 0");
    Wide count = 0;
    while (is_digit(*next_)) {
      count = count * 10 + (*next_++ - '0');
      if (count > Wide{1} << 64) source_.refuse(start, "this count is past 64 bits");
      const char* gap = next_;
      next_ = std::find_if(gap, end_, [](char c) { return !is_blank(c) && !is_line_end(c); });
      if (next_ == end_) source_.refuse(start, "the pattern is cut short, after this count");
      if (next_ != gap && std::none_of(gap, next_, is_line_end)) {
        source_.refuse(gap, "a blank cannot follow a count");
      }
    }
    return count;
  }

  void skip(Wide count) {
    if (filled_ + count < kStretch) {
      filled_ += static_cast<unsigned>(count);
      return;
    }
    flush();
    stretch_x_ += count;
  }

  void add_live(Wide count) {
    if (count > kStretch) {
      require_on_grid(stretch_x_ + filled_ + count - 1);
      editor_.expect(count, 1);
    }
    while (count > 0) {
      if (filled_ >= kStretch) flush();
      const auto taken = static_cast<unsigned>(std::min<Wide>(count, 64 - filled_ % 64));
      bits_[filled_ / 64] |= (~uint64_t{0} >> (64 - taken)) << (filled_ % 64);
      filled_ += taken;
      count -= taken;
    }
  }

  void flush() {
    const std::span<uint64_t> words(bits_.data(), filled_ / 64 + 1);
    const auto nonzero = [](uint64_t word) { return word != 0; };
    if (const auto first = std::ranges::find_if(words, nonzero); first != words.end()) {
      const auto last = std::find_if(words.rbegin(), words.rend(), nonzero);
      require_on_grid(stretch_x_ + 64 * (first - words.begin()) + std::countr_zero(*first));
      require_on_grid(stretch_x_ + 64 * (words.rend() - last) - 1 - std::countl_zero(*last));
      editor_.sow(stretch_x_, y_, words);
      std::ranges::fill(words, 0);
      seen_life_ = true;
    }
    stretch_x_ += filled_;
    filled_ = 0;
  }

  /// Even on a torus: cells that wrapped would land on others.
  void require_on_grid(Wide x) const {
    if (bounds_.x.contains(x) && bounds_.y.contains(y_)) return;
    source_.refuse(next_ - 1,
                   fmt::format("cell {} {} is outside the grid (x {} to {}, y {} to {})", x, y_,
                               bounds_.x.first, bounds_.x.last, bounds_.y.first, bounds_.y.last));
  }

  [[noreturn]] void refuse_state(const char* where) const {
    source_.refuse(where, "this cell has a state that a two-state rule lacks");
  }

  [[noreturn]] void refuse_character(const char* where) const {
    if (header_.has_size || seen_life_) {
      source_.refuse(where, fmt::format("{} has no meaning in RLE", excerpt({where, 1})));
    }
    const std::string_view line(header_.cells, std::find_if(header_.cells, end_, is_line_end));
    source_.refuse(where, fmt::format("{} is neither RLE nor a built-in pattern ({})",
                                      excerpt(line), fmt::join(builtin_names(), ", ")));
  }

  const Source& source_;
  const RleHeader& header_;
  const Box bounds_;
  const Point corner_;
  Editor editor_;
  const char* next_;
  const char* const end_;
  Wide stretch_x_;
  Wide y_;
  unsigned filled_ = 0;
  std::array<uint64_t, kStretch / 64 + 2> bits_{};
  bool seen_life_ = false;
};

Rule choose_rule(const Source& source, const RleHeader& header, const ReadOptions& options) {
  if (options.rule) return *options.rule;
  if (!header.rule) return {};
  try {
    return parse_rule(*header.rule);
  } catch (const Refusal& refusal) {
    source.refuse(header.rule->data(), refusal.what(), refusal.code());
  }
}

}  // namespace

Board read_rle(std::string_view text, const ReadOptions& options) {
  Source source(text);
  const RleHeader header = read_rle_header(source);
  // A plaintext file starts with a comment, which as RLE would be a complete and empty pattern.
  if (!header.has_size && *header.cells == '!') {
    source.refuse(header.cells, "plaintext (.cells) files are not supported, only RLE");
  }
  const Board blank(choose_rule(source, header, options), header.generation);
  return RunReader(source, header, blank, options.budget).read();
}

}  // namespace lifed
