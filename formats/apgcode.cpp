// Reads apgcodes, Catagolue's names for objects, such as xq4_153. After the `_`, each character is
// a column of five cells, with the top cell in the lowest bit. The letters w, x and y stand for
// runs of empty columns, and z starts the next strip of five rows.

#include <fmt/format.h>

#include "formats/readers.hpp"
#include "life/board/editor.hpp"

namespace lifed {

Pattern read_apgcode(Source source, const ReadOptions& options) {
  constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuvwxyz";
  Notes notes;
  std::string_view code;
  while (!source.at_end()) {
    const std::string_view line = source.next_line();
    if (line.starts_with('#')) {
      take_note(line, notes);
    } else if (!line.empty() && !std::exchange(code, line).empty()) {
      source.refuse(line.data(), "an apgcode is one line");
    }
  }
  const size_t start = code.find('_') + 1;
  const bool has_cells =
      (code.starts_with("xs") || code.starts_with("xp") || code.starts_with("xq")) && start > 3 &&
      parse_integer(code.substr(2, start - 3)) && start < code.size();
  if (!has_cells) {
    source.refuse(
        code.data(),
        fmt::format("{} is not a pattern; only apgcodes that start with xs, xp or xq hold cells",
                    excerpt(code)));
  }

  std::vector<Point> cells;
  Point at;
  for (size_t i = start; i < code.size(); ++i) {
    const bool gap = code[i] == 'y' && i + 1 < code.size();
    const size_t digit = kDigits.find(code[gap ? ++i : i]);
    if (digit == std::string_view::npos || (!gap && code[i] == 'y')) {
      source.refuse(&code[i], fmt::format("{} has no meaning here in a two-state apgcode",
                                          excerpt(code.substr(i, 1))));
    }
    if (gap || code[i] == 'w' || code[i] == 'x') {
      at.x += gap ? 4 + static_cast<int64_t>(digit) : code[i] - 'w' + 2;
    } else if (code[i] == 'z') {
      at = {0, at.y + 5};
    } else {
      for (size_t bits = digit; bits != 0; bits &= bits - 1)
        cells.push_back({at.x, at.y + std::countr_zero(bits)});
      ++at.x;
    }
  }
  if (code[1] == 's' && parse_integer(code.substr(2, start - 3)) != std::ssize(cells)) {
    source.refuse(
        code.data(),
        fmt::format("this still life has {} cells, not the number in its name", cells.size()));
  }

  Box box;
  for (const Point cell : cells) box = box | Box::at(0, 0, cell.x + 1, cell.y + 1);
  const FileRule rule(source, {}, options);
  const Point corner = default_corner(rule.rule().grid, box.x.size(), box.y.size());
  Editor editor(Board(rule.rule()), options.budget);
  for (const Point cell : cells) {
    rule.require_on_grid(corner.x + cell.x, corner.y + cell.y, code.data());
    editor.set(corner.x + cell.x, corner.y + cell.y, 1);
  }
  return {std::move(editor).finish().board, {}, std::move(notes)};
}

}  // namespace lifed
