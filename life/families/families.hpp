#pragma once

#include <span>

#include "life/rules/rule.hpp"

namespace lifed {

/// Reads the spellings of one rule family. `text` has no blanks and no grid, and its case is as the
/// user typed it. Returns null if the text is not meant as one of the family's. Throws
/// `std::invalid_argument` with the reason if it is, but is wrong.
using RuleFamily = AutomatonPtr (*)(std::string_view text);

/// Every family that lifed runs, in the order in which they are asked.
std::span<const RuleFamily> rule_families();

/// As `parse_marked_rule`, with a given list of families.
MarkedRule parse_marked_rule(std::string_view text, std::span<const RuleFamily> families);

}  // namespace lifed
