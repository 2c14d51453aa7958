#include "life/families/families.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>

#include "life/base/refusal.hpp"
#include "life/families/life_like/life_like.hpp"
#include "life/rules/grid_spelling.hpp"

namespace lifed {
namespace {

[[noreturn]] void refuse(const char* why) { throw std::invalid_argument(why); }

/// Refuses, by name, the rule families that Golly has and lifed lacks. Returns null for other text.
AutomatonPtr refuse_unsupported(std::string_view text) {
  const auto starts_with_numbered = [text](const char* letter) {
    return boost::istarts_with(text, letter) && text.size() > 1 && text[1] >= '0' && text[1] <= '9';
  };
  if (starts_with_numbered("r") || std::ranges::count(text, ',') == 4)
    refuse("Larger than Life is not supported");
  if (starts_with_numbered("w")) refuse("Wolfram's one-dimensional rules are not supported");
  if (boost::iends_with(text, "investigator")) refuse("Investigator rules are not supported");
  return nullptr;
}

/// Add a new family at the front, because the last parser claims any text that starts like `B3` or
/// `23/`.
constexpr auto kFamilies = std::to_array<RuleFamily>({
    life_like::read_map,
    refuse_unsupported,
    life_like::read_counts,
});

AutomatonPtr read_automaton(std::string_view text, std::span<const RuleFamily> families) {
  for (const RuleFamily read : families) {
    if (AutomatonPtr automaton = read(text)) return automaton;
  }
  refuse("it is not a name that lifed knows, and rule tables are not supported");
}

/// Removes `History` or `Super` from the end of a rule, and returns whether it was there.
bool take_marks(std::string_view& text) {
  for (const std::string_view suffix : {"history", "super"}) {
    if (text.size() > suffix.size() && boost::iends_with(text, suffix)) {
      text.remove_suffix(suffix.size());
      return true;
    }
  }
  return false;
}

void check_grid(const Rule& rule) {
  if (rule.range() == 1) return;
  if (rule.grid.has_seams()) refuse("a rule of range above 1 runs on a plane or a plain torus");
  for (const Axis& axis : {rule.grid.x, rule.grid.y}) {
    if (axis.wraps() && axis.size() < rule.range()) refuse("the torus is narrower than the range");
  }
}

}  // namespace

Rule::Rule() : Rule(life_like::conway()) {}

MarkedRule parse_marked_rule(std::string_view text, std::span<const RuleFamily> families) {
  constexpr size_t kLongerThanAnyRule = 1000;
  std::string packed(text.substr(0, kLongerThanAnyRule));
  std::erase_if(packed, [](unsigned char c) { return std::isspace(c) != 0; });
  try {
    if (text.size() > kLongerThanAnyRule) refuse(life_like::kExample);
    const size_t colon = packed.find(':');
    std::string_view name = std::string_view(packed).substr(0, colon);
    // A MAP's base 64 could end in "super" by chance, so it is not checked for a suffix.
    const bool marked = !boost::istarts_with(name, "map") && take_marks(name);
    Rule rule(read_automaton(name, families));
    if (marked && rule.states() > 2) refuse("History and Super are for two-state rules");
    if (colon != std::string::npos) rule.grid = parse_grid(packed.substr(colon + 1));
    check_grid(rule);
    return {std::move(rule), marked};
  } catch (const std::invalid_argument& why) {
    throw Refusal(Code::rule, fmt::format("cannot run {}: {}", excerpt(text), why.what()));
  }
}

MarkedRule parse_marked_rule(std::string_view text) { return parse_marked_rule(text, kFamilies); }

Rule parse_rule(std::string_view text) { return parse_marked_rule(text).rule; }

}  // namespace lifed
