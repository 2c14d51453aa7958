#include "formats/pattern.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>

#include "formats/builtins.hpp"
#include "formats/gzip.hpp"
#include "formats/rle.hpp"
#include "life/refusal.hpp"

namespace lifed {

Pattern read_pattern(std::string_view data, const ReadOptions& options) {
  std::string unpacked;
  if (is_gzip(data)) {
    unpacked = gunzip(data);
    data = unpacked;
  }
  if (const auto builtin = find_builtin(data)) return {read_rle(*builtin, options), "builtin"};
  return {read_rle(data, options), "rle"};
}

std::string write_pattern(const Board& board, std::string_view format) {
  if (boost::iequals(format, "rle")) return write_rle(board);
  throw Refusal(Code::unknown, fmt::format("the only format is rle, not {}", excerpt(format)));
}

std::string_view format_for_file(std::string_view name) {
  if (boost::iends_with(name, ".rle")) return "rle";
  throw Refusal(Code::unknown,
                fmt::format("cannot tell a format from {}; end the name with .rle", excerpt(name)));
}

}  // namespace lifed
