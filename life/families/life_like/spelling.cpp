// Parses the spellings of Life-like and Generations rules.

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <stdexcept>

#include "life/base/take.hpp"
#include "life/families/life_like/automata.hpp"
#include "life/families/life_like/hensel.hpp"
#include "life/families/life_like/life_like.hpp"
#include "life/rules/rule.hpp"

namespace lifed::life_like {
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

[[noreturn]] void refuse(std::string_view why) { throw std::invalid_argument(std::string(why)); }

int take_states(std::string_view& text) {
  int states = 0;
  const char* end = std::from_chars(text.begin(), text.end(), states).ptr;
  if (states < 2 || states > Rule::kMostStates) refuse("a rule has from 2 to 256 states");
  text.remove_prefix(end - text.begin());
  return states;
}

void refuse_b0(const Table& table) {
  if (table[0]) refuse("rules with B0 are not supported");
}

AutomatonPtr from_shapes(const Shapes& birth, const Shapes& survival, Block neighbours,
                         int states) {
  refuse_b0(birth);
  Transitions::Spelling spelling{{},
                                 spell_shapes(birth, neighbours),
                                 spell_shapes(survival, neighbours),
                                 neighbours == kMoore       ? ""
                                 : neighbours == kHexagonal ? "H"
                                                            : "V"};
  if ((spelling.birth + spelling.survival + spelling.suffix).find_first_not_of(kDigits) !=
      std::string::npos) {
    return std::make_shared<ShapeAutomaton>(
        Transitions(birth | survival << kCentre, neighbours, std::move(spelling)), states);
  }
  NeighbourCounts counts{};
  for (const char count : spelling.birth) counts.birth |= 1U << (count - '0');
  for (const char count : spelling.survival) counts.survival |= 1U << (count - '0');
  if (states == 2 && counts == kConwayCounts) return conway();
  return std::make_shared<CountAutomaton>(counts, states);
}

/// Parses a spelling such as `b3/s23`, `23/3`, `b2-as12`, `345/2/4`, `b2/s345/c4`, `g4b2s345` or
/// `b2/s34h/c4`.
AutomatonPtr read_lower_case(std::string_view text) {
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
  return from_shapes(birth_first ? first : second, birth_first ? second : first, neighbours,
                     std::max(states, 2));
}

}  // namespace

AutomatonPtr read_map(std::string_view text) {
  if (!boost::istarts_with(text, "map") || text.size() < 9) return nullptr;
  text.remove_prefix(3);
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
  text.remove_prefix(text.substr(length).starts_with("==") ? length + 2 : length);
  const int states = take(text, '/') ? take_states(text) : 2;
  if (!text.empty()) refuse("only a number of states can follow a MAP");
  refuse_b0(table);
  return std::make_shared<ShapeAutomaton>(
      Transitions(table, neighbours, {fmt::format("MAP{}", digits), {}, {}, {}}), states);
}

AutomatonPtr read_counts(std::string_view text) {
  std::string folded;
  for (const unsigned char c : text) {
    if (c != '\'') folded += static_cast<char>(std::tolower(c));
  }
  for (const auto& [name, spelling] : kNames) {
    if (folded == name) return read_lower_case(spelling);
  }
  const std::string start = folded.substr(0, folded.find_first_of("0123456789/_"));
  if (start.size() > 2 || start.find_first_not_of("bsg") != std::string::npos) return nullptr;
  return read_lower_case(folded);
}

}  // namespace lifed::life_like
