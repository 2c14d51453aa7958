#pragma once

// GCC cannot see that a cpp_int's size fits its inline storage, and warns of overflows in Boost.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Waggressive-loop-optimizations"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif
#include <boost/multiprecision/cpp_int.hpp>
#pragma GCC diagnostic pop

#include <optional>
#include <string_view>

namespace lifed {

/// An exact integer of any size: a number of generations, a population or a far coordinate.
using Count = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                            boost::multiprecision::et_off>;

/// Converts a count for use in estimates. The result is capped at 2^200, so that sums and products
/// stay finite.
double as_double(const Count& count);

/// Reads `1000000`, `1_000_000`, `1e6`, `2.5e6`, `2^20` or `10^6`. Returns nothing if the text is
/// not a whole number of zero or more. Throws a `limit` refusal if the number has more than
/// `limits::kCountDigits` digits.
std::optional<Count> parse_count(std::string_view text);

}  // namespace lifed
