#include "life/rules/rule.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <stdexcept>

#include "life/base/refusal.hpp"
#include "life/base/take.hpp"
#include "life/families/life_like/hensel.hpp"
#include "life/rules/grid_spelling.hpp"

namespace lifed {
namespace {

constexpr auto kNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"life", "b3/s23"},
    {"conway", "b3/s23"},
    {"conwayslife", "b3/s23"},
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
    {"2x2", "b36/s125"},
    {"34life", "b34/s34"},
    {"maze", "b3/s12345"},
    {"anneal", "b4678/s35678"},
    {"tlife", "b3/s2-i34q"},
    {"justfriends", "b2-a/s12"},
    {"briansbrain", "/2/3"},
    {"starwars", "345/2/4"},
});

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kExample = "a rule is written like B3/S23, B2-a/S12 or 345/2/4";

[[noreturn]] void refuse(std::string_view why) { throw std::invalid_argument(std::string(why)); }

int take_states(std::string_view& text) {
  int states = 0;
  const char* end = std::from_chars(text.begin(), text.end(), states).ptr;
  if (states < 2 || states > Rule::kMostStates) refuse("a rule has from 2 to 256 states");
  text.remove_prefix(end - text.begin());
  return states;
}

/// What follows `MAP`: six or 86 characters of base 64, and perhaps the states.
Rule read_map(std::string_view text) {
  const size_t length = text.size() >= 86 ? 86 : 6;
  if (text.size() >= 22 && length != 86) {
    refuse("a MAP has 86 characters, or 6; Golly's engines disagree on hexagonal ones of 22");
  }
  const std::string_view digits = text.substr(0, length);
  if (digits.size() < length || digits.find_first_not_of(kBase64) != std::string_view::npos) {
    refuse("a MAP has 86 characters of base 64, or 6");
  }
  const Block neighbours = length == 86 ? kMoore : kVonNeumann;
  Table table;
  for (Block block = 0; block < table.size(); ++block) {
    size_t index = 0;
    for (Block bit = bit_at(-1, -1); bit != 0; bit >>= 1) {
      if ((bit & (neighbours | kCentre)) != 0) index = 2 * index + ((block & bit) != 0 ? 1 : 0);
    }
    table[block] = (kBase64.find(digits[index / 6]) >> (5 - index % 6) & 1) != 0;
  }
  Rule rule;
  rule.transitions = std::make_shared<Transitions>(
      table, neighbours, Transitions::Spelling{fmt::format("MAP{}", digits), {}, {}, {}});
  text.remove_prefix(text.substr(length).starts_with("==") ? length + 2 : length);
  if (take(text, '/')) rule.states = take_states(text);
  if (!text.empty()) refuse("only a number of states can follow a MAP");
  return rule;
}

Rule from_shapes(const Shapes& birth, const Shapes& survival, Block neighbours) {
  Transitions::Spelling spelling{{},
                                 spell_shapes(birth, neighbours),
                                 spell_shapes(survival, neighbours),
                                 neighbours == kMoore       ? ""
                                 : neighbours == kHexagonal ? "H"
                                                            : "V"};
  Rule rule{0, 0, {}};
  if ((spelling.birth + spelling.survival + spelling.suffix).find_first_not_of(kDigits) !=
      std::string::npos) {
    rule.transitions =
        std::make_shared<Transitions>(birth | survival << kCentre, neighbours, spelling);
    return rule;
  }
  for (const char count : spelling.birth) rule.birth |= 1U << (count - '0');
  for (const char count : spelling.survival) rule.survival |= 1U << (count - '0');
  return rule;
}

/// `b3/s23`, `23/3`, `b2-as12`, `345/2/4`, `b2/s345/c4`, `g4b2s345`, `b2/s34h/c4`, ...
Rule read_counts(std::string_view text) {
  // The neighbourhood's letter comes last, or just before the number of states.
  const size_t letter = std::min(text.find_first_of("hv"), text.size());
  std::string_view suffix = text.substr(letter);
  text = text.substr(0, letter);
  const Block neighbours = take(suffix, 'h')   ? kHexagonal
                           : take(suffix, 'v') ? kVonNeumann
                                               : kMoore;
  const auto take_letter = [&] { return take(text, 'b') ? 'b' : take(text, 's') ? 's' : '\0'; };
  const auto take_divider = [&] { return take(text, '/') || take(text, '_'); };

  int states = 0;
  if (take(text, 'g')) {
    states = take_states(text);
    take_divider();
  }
  const char first_letter = take_letter();
  const Shapes first = take_shapes(text, neighbours);
  const bool divided = take_divider();
  const char second_letter = take_letter();
  const Shapes second = take_shapes(text, neighbours);
  if (text.empty() && (divided || second_letter != '\0')) std::swap(text, suffix);
  if (states == 0 && (take_divider() || text.starts_with('g'))) {
    if (!take(text, 'c')) take(text, 'g');
    states = take_states(text);
  }
  if (!text.empty() || !suffix.empty() ||
      (first_letter == '\0' ? !divided : first_letter == second_letter))
    refuse(kExample);

  // With no letters, survival comes first.
  const bool birth_first = first_letter == 'b' || second_letter == 's';
  Rule rule = from_shapes(birth_first ? first : second, birth_first ? second : first, neighbours);
  rule.states = std::max(states, 2);
  return rule;
}

void refuse_other_families(std::string_view text) {
  if (text.empty()) refuse(kExample);
  const bool digit_second = text.size() > 1 && kDigits.contains(text[1]);
  const bool five_numbers = std::ranges::count(text, ',') == 4;
  if ((text.front() == 'r' && digit_second) || five_numbers)
    refuse("Larger than Life is not supported");
  if (text.front() == 'w' && digit_second)
    refuse("Wolfram's one-dimensional rules are not supported");
  if (text.ends_with("investigator")) refuse("Investigator rules are not supported");
  const std::string_view start = text.substr(0, text.find_first_of("0123456789/_"));
  if (start.size() > 2 || start.find_first_not_of("bsg") != std::string_view::npos) {
    refuse("it is not a name that lifed knows, and rule tables are not supported");
  }
}

MarkedRule read_unbounded(std::string_view text) {
  if (boost::istarts_with(text, "map") && text.size() >= 9) return {read_map(text.substr(3))};
  std::string folded;
  for (const unsigned char c : text) {
    if (c != '\'') folded += static_cast<char>(std::tolower(c));
  }
  std::string_view rest = folded;
  bool marked = false;
  for (const std::string_view suffix : {"history", "super"}) {
    if (!marked && rest.size() > suffix.size() && rest.ends_with(suffix)) {
      rest.remove_suffix(suffix.size());
      marked = true;
    }
  }
  for (const auto& [name, spelling] : kNames) {
    if (rest == name) rest = spelling;
  }
  refuse_other_families(rest);
  return {read_counts(rest), marked};
}

std::string digits_of(uint16_t counts) {
  std::string digits;
  for (int n = 0; n <= 8; ++n) {
    if (((counts >> n) & 1) != 0) digits += static_cast<char>('0' + n);
  }
  return digits;
}

}  // namespace

int Rule::next(int state, Block around) const {
  if (state > 1) return (state + 1) % states;
  const bool lives =
      transitions ? transitions->table[(around & kMoore) | (state == 1 ? kCentre : 0)]
                  : ((state == 1 ? survival : birth) >> std::popcount(around & kMoore) & 1) != 0;
  return lives ? 1 : 2 * state % states;
}

bool operator==(const Rule& a, const Rule& b) { return to_string(a) == to_string(b); }

MarkedRule parse_marked_rule(std::string_view text) {
  constexpr size_t kLongerThanAnyRule = 1000;
  std::string packed(text.substr(0, kLongerThanAnyRule));
  std::erase_if(packed, [](unsigned char c) { return std::isspace(c) != 0; });
  try {
    if (text.size() > kLongerThanAnyRule) refuse(kExample);
    const size_t colon = packed.find(':');
    MarkedRule read = read_unbounded(std::string_view(packed).substr(0, colon));
    if (read.rule.next(0, 0) != 0) refuse("rules with B0 are not supported");
    if (read.marked && read.rule.states > 2) refuse("History and Super are for two-state rules");
    if (colon != std::string::npos) read.rule.grid = parse_grid(packed.substr(colon + 1));
    return read;
  } catch (const std::invalid_argument& why) {
    throw Refusal(Code::rule, fmt::format("cannot run {}: {}", excerpt(text), why.what()));
  }
}

Rule parse_rule(std::string_view text) { return parse_marked_rule(text).rule; }

std::string to_string(const Rule& rule) {
  const auto [map, birth, survival, suffix] =
      rule.transitions
          ? rule.transitions->spelling
          : Transitions::Spelling{{}, digits_of(rule.birth), digits_of(rule.survival), {}};
  const std::string counts = !map.empty()      ? map
                             : rule.states > 2 ? survival + '/' + birth
                                               : 'B' + birth + "/S" + survival;
  const std::string states = rule.states > 2 ? fmt::format("/{}", rule.states) : "";
  return counts + states + suffix + spell_grid(rule.grid);
}

}  // namespace lifed
