#include "life/base/count.hpp"

#include <fmt/format.h>

#include "life/base/limits.hpp"
#include "life/base/refusal.hpp"

namespace lifed {
namespace {

[[noreturn]] void refuse_as_too_long() {
  throw Refusal(Code::limit, fmt::format("a count has at most {} digits", limits::kCountDigits));
}

std::optional<Count> parse_digits(std::string_view text) {
  if (text.empty() || text.front() == '_' || text.back() == '_') return std::nullopt;
  if (text.find_first_not_of("0123456789_") != std::string_view::npos) return std::nullopt;
  Count value;
  size_t digits = 0;
  for (const char c : text) {
    if (c == '_') continue;
    if (++digits > limits::kCountDigits) refuse_as_too_long();
    value *= 10U;
    value += static_cast<unsigned>(c - '0');
  }
  return value;
}

/// Returns factor * base^exponent. A result that would be far too long is refused before it is
/// computed.
Count scaled_power(const Count& factor, const Count& base, const Count& exponent) {
  if (base <= 1) return exponent == 0 ? factor : factor * base;
  if (exponent * msb(base) > 4 * limits::kCountDigits) refuse_as_too_long();
  static const Count first_too_long = pow(Count(10), limits::kCountDigits);
  Count value = factor * pow(base, exponent.convert_to<unsigned>());
  if (value >= first_too_long) refuse_as_too_long();
  return value;
}

}  // namespace

double as_double(const Count& count) {
  static const Count most = Count(1) << 200;
  return std::min(count, most).convert_to<double>();
}

std::optional<Count> parse_count(std::string_view text) {
  const size_t mark = text.find_first_of("eE^");
  if (mark == std::string_view::npos) return parse_digits(text);

  std::string left(text.substr(0, mark));
  std::string_view right = text.substr(mark + 1);
  const bool is_power = text[mark] == '^';
  size_t decimals = 0;
  if (!is_power) {
    if (right.starts_with('+')) right.remove_prefix(1);
    if (const size_t point = left.find('.'); point != std::string::npos) {
      left.erase(point, 1);
      decimals = left.size() - point;
    }
  }
  const auto number = parse_digits(left);
  const auto exponent = parse_digits(right);
  if (!number || !exponent || *exponent < decimals) return std::nullopt;
  return is_power ? scaled_power(1, *number, *exponent)
                  : scaled_power(*number, 10, *exponent - decimals);
}

}  // namespace lifed
