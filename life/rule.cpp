#include "life/rule.hpp"

#include <fmt/format.h>

#include <array>
#include <cctype>
#include <charconv>
#include <utility>

#include "life/limits.hpp"
#include "life/refusal.hpp"

namespace lifed {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 13> kNames{{
    {"life", "b3/s23"},
    {"conway", "b3/s23"},
    {"conway'slife", "b3/s23"},
    {"highlife", "b36/s23"},
    {"drylife", "b37/s23"},
    {"pedestrianlife", "b38/s23"},
    {"seeds", "b2/s"},
    {"day&night", "b3678/s34678"},
    {"dayandnight", "b3678/s34678"},
    {"lifewithoutdeath", "b3/s012345678"},
    {"diamoeba", "b35678/s5678"},
    {"replicator", "b1357/s1357"},
    {"morley", "b368/s245"},
}};

class RuleReader {
 public:
  explicit RuleReader(std::string_view text) : original_(text) {
    for (const unsigned char c : text) {
      if (std::isspace(c) == 0) folded_ += static_cast<char>(std::tolower(c));
    }
  }

  Rule read() {
    const std::string_view all = folded_;
    const size_t colon = all.find(':');
    rest_ = all.substr(0, colon);
    for (const auto& [name, spelling] : kNames) {
      if (rest_ == name) rest_ = spelling;
    }
    Rule rule = read_counts();
    if (colon != std::string_view::npos) {
      rest_ = all.substr(colon + 1);
      rule.grid = read_grid();
    }
    return rule;
  }

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    throw Refusal(Code::rule, fmt::format("cannot run {}: {}", excerpt(original_), why));
  }

  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  char take_letter() { return take('b') ? 'b' : take('s') ? 's' : '\0'; }

  uint16_t take_digits() {
    uint16_t counts = 0;
    while (!rest_.empty() && rest_.front() >= '0' && rest_.front() <= '8') {
      counts |= 1U << (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    return counts;
  }

  Rule read_counts() {
    const char first_letter = take_letter();
    const uint16_t first = take_digits();
    const bool divided = take('/') || take('_');
    const char second_letter = take_letter();
    const uint16_t second = take_digits();
    if (rest_.starts_with('9')) refuse("a cell has at most 8 neighbours");
    const bool ambiguous = first_letter == '\0' ? !divided : first_letter == second_letter;
    if (!rest_.empty() || ambiguous) refuse("only two-state rules like B3/S23 are supported");

    // With no letters, survival comes first.
    const bool birth_first = first_letter == 'b' || second_letter == 's';
    Rule rule{birth_first ? first : second, birth_first ? second : first, {}};
    if (rule.next(false, 0)) refuse("rules with B0 are not supported");
    return rule;
  }

  int64_t take_side() {
    uint64_t side = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), side);
    if (error == std::errc::result_out_of_range || side > limits::kGridSide) {
      refuse(fmt::format("a side is at most {} cells", limits::kGridSide));
    }
    if (error != std::errc{}) refuse("a grid is written like :T64,48 or :P64,48");
    rest_.remove_prefix(static_cast<size_t>(end - rest_.data()));
    return static_cast<int64_t>(side);
  }

  Grid read_grid() {
    if (rest_.empty()) return {};
    const bool wraps = take('t');
    if (!wraps && !take('p')) refuse("only the torus (:T) and the plane (:P) are supported");
    if (rest_.empty()) return {};
    const int64_t width = take_side();
    const int64_t height = take(',') ? take_side() : width;
    if (rest_.starts_with('+') || rest_.starts_with('-')) refuse("shifted edges are not supported");
    if (!rest_.empty()) refuse("a grid is written like :T64,48 or :P64,48");
    return {Axis(width, wraps), Axis(height, wraps)};
  }

  std::string_view original_;
  std::string folded_;
  std::string_view rest_;
};

std::string digits_of(uint16_t counts) {
  std::string digits;
  for (int n = 0; n <= 8; ++n) {
    if (((counts >> n) & 1) != 0) digits += static_cast<char>('0' + n);
  }
  return digits;
}

}  // namespace

Rule parse_rule(std::string_view text) { return RuleReader(text).read(); }

std::string to_string(const Rule& rule) {
  std::string text = fmt::format("B{}/S{}", digits_of(rule.birth), digits_of(rule.survival));
  const auto& [x, y] = rule.grid;
  if (x.bounded() || y.bounded()) {
    text += fmt::format(":{}{},{}", x.wraps() || y.wraps() ? 'T' : 'P', x.size(), y.size());
  }
  return text;
}

}  // namespace lifed
