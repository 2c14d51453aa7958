#include "cli/watch.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/split.hpp>

#include "cli/terminal.hpp"
#include "commands/arguments.hpp"

namespace lifed::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kKeys = "space run/pause  n step  arrows pan  f follow  z zoom  q quit";

/// How many cells one character stands for: half blocks, or Braille dots.
struct Zoom {
  int across;
  int down;
};
constexpr Zoom kBlocks{1, 2};
constexpr Zoom kDots{2, 4};

/// The character whose top-left cell is at (x, y) of a reply to `show`.
std::string character(std::string_view picture, size_t stride, size_t x, size_t y, bool dots) {
  const auto lives = [&](size_t dx, size_t dy) -> unsigned {
    return picture[(y + dy) * stride + x + dx] != '.' ? 1 : 0;
  };
  if (!dots) return std::array{" ", "▀", "▄", "█"}[lives(0, 0) + 2 * lives(0, 1)];
  unsigned bits = lives(0, 3) << 6 | lives(1, 3) << 7;
  for (unsigned dy = 0; dy < 3; ++dy) bits |= lives(0, dy) << dy | lives(1, dy) << (3 + dy);
  // U+2800 + bits, in UTF-8.
  return {'\xe2', static_cast<char>(0xa0 | bits >> 6), static_cast<char>(0x80 | (bits & 0x3f))};
}

class Viewer {
 public:
  explicit Viewer(DaemonClient& client) : client_(client) {}

  std::string frame() {
    status_ = client_.require({"status"});
    const Zoom zoom = dots_ ? kDots : kBlocks;
    const auto [columns, rows] = Terminal::size();
    size_ = {int64_t{columns} * zoom.across, int64_t{rows - 2} * zoom.down};
    if (following_) follow(status_.field("box"));
    centre_ = {std::clamp(centre_.x, kMinAddress + size_.x, kMaxAddress - size_.x),
               std::clamp(centre_.y, kMinAddress + size_.y, kMaxAddress - size_.y)};
    const std::string picture = *client_
                                     .require({"show", std::to_string(centre_.x - size_.x / 2),
                                               std::to_string(centre_.y - size_.y / 2),
                                               std::to_string(size_.x), std::to_string(size_.y)})
                                     .lines;

    std::string out = fmt::format("{}  generation {}  population {}  {}  at {},{}  {}\n",
                                  status_.field("universe"), status_.field("generation"),
                                  status_.field("population"), status_.field("rule"), centre_.x,
                                  centre_.y, running() ? "running" : "paused");
    for (int64_t y = 0; y < size_.y; y += zoom.down) {
      for (int64_t x = 0; x < size_.x; x += zoom.across) {
        out += character(picture, size_.x + 1, x, y, dots_);
      }
      out += '\n';
    }
    return out.append(notice_.empty() ? kKeys : notice_);
  }

  void press(char key) {
    notice_.clear();
    switch (key) {
      case ' ': return send(running() ? Words{"pause"} : Words{"run", "interval=50"});
      case 'n': return send({"tick"});
      case 'h': return pan(-1, 0);
      case 'l': return pan(1, 0);
      case 'k': return pan(0, -1);
      case 'j': return pan(0, 1);
      case 'f': following_ = true; return;
      case 'z': dots_ = !dots_; return;
      default: return;
    }
  }

 private:
  bool running() const { return status_.field("running") == "1"; }

  void send(const Words& command) {
    if (const auto answer = client_.ask(command); !answer.ok) notice_ = answer.head;
  }

  void pan(int dx, int dy) {
    following_ = false;
    const auto move = [](int64_t from, Wide by) {
      return static_cast<int64_t>(std::clamp<Wide>(from + by, kMinAddress, kMaxAddress));
    };
    centre_ = {move(centre_.x, dx * size_.x / 8), move(centre_.y, dy * size_.y / 8)};
  }

  /// Moves the view to follow the pattern's box. The view holds still while it shows the whole
  /// pattern, so that a glider is seen to move. If the pattern is larger than the view, the view
  /// moves only when its centre falls outside the box.
  void follow(const std::string& box) {
    Words sides;
    boost::split(sides, box, [](char c) { return c == ','; });
    if (sides.size() != 4) return;
    const auto keep = [&](int64_t& centre, int64_t size, size_t axis) {
      const Count first = *parse_signed(sides[axis]);
      const Count last = *parse_signed(sides[axis + 2]);
      const bool fits = last - first < size;
      const Count middle = (first + last) / 2;
      const bool needs_centring = fits ? 2 * (last - centre) >= size || 2 * (centre - first) > size
                                       : centre < first || centre > last;
      if (needs_centring)
        centre = std::clamp<Count>(middle, kMinAddress, kMaxAddress).convert_to<int64_t>();
    };
    keep(centre_.x, size_.x, 0);
    keep(centre_.y, size_.y, 1);
  }

  DaemonClient& client_;
  DaemonClient::Answer status_{};
  Point centre_;
  Point size_;
  bool following_ = true;
  bool dots_ = false;
  std::string notice_;
};

}  // namespace

void watch(DaemonClient& client) {
  Viewer viewer(client);
  Terminal terminal;
  for (;;) {
    terminal.draw(viewer.frame());
    for (const char key : terminal.read_keys(33ms)) {
      if (key == 'q') return;
      viewer.press(key);
    }
  }
}

}  // namespace lifed::cli
