#include "life/rules/grid_spelling.hpp"

#include <fmt/format.h>

#include <charconv>
#include <stdexcept>

#include "life/base/limits.hpp"
#include "life/base/take.hpp"

namespace lifed {
namespace {

using Kind = Seams::Kind;

void require(bool condition, std::string_view why = "a grid is written like :T64,48 or :P64,48") {
  if (!condition) throw std::invalid_argument(std::string(why));
}

int64_t take_number(std::string_view& text) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  require(error != std::errc::result_out_of_range && number <= limits::kGridSide,
          fmt::format("a side is at most {} cells", limits::kGridSide));
  require(error == std::errc());
  text.remove_prefix(end - text.begin());
  return static_cast<int64_t>(number);
}

struct Side {
  int64_t size;
  Seam seam;
};

Side take_side(std::string_view& text) {
  Side side{take_number(text), {}};
  side.seam.reversed = take(text, '*');
  if (take(text, '+')) {
    side.seam.shift = take_number(text);
  } else if (take(text, '-')) {
    side.seam.shift = -take_number(text);
  }
  return side;
}

Seams torus_seams(const Side& across, const Side& down) {
  if (across.seam.shift == 0 && down.seam.shift == 0) return {};
  require(across.seam.shift == 0 || down.seam.shift == 0, "only one side can be shifted");
  require(across.size != 0 && down.size != 0, "a shifted torus has no unbounded side");
  const Seams seams{Kind::torus, {across.seam.shift % across.size}, {down.seam.shift % down.size}};
  return seams.across.shift == 0 && seams.down.shift == 0 ? Seams() : seams;
}

/// As in Golly, any shift on a Klein bottle counts as 1, and is ignored on a side of odd length.
Seams klein_seams(Side across, Side down) {
  require(!across.seam.reversed || !down.seam.reversed, "only one side can be twisted");
  down.seam.reversed = !across.seam.reversed;
  for (Side* side : {&across, &down}) {
    require(side->seam.shift == 0 || side->seam.reversed, "only the twisted side can be shifted");
    side->seam.shift = side->seam.shift != 0 && side->size % 2 == 0 ? 1 : 0;
  }
  return {Kind::klein, across.seam, down.seam};
}

}  // namespace

Grid parse_grid(std::string_view text) {
  if (text.empty()) return {};
  const int letter = std::toupper(static_cast<unsigned char>(text.front()));
  require(std::string_view("TPKCS").contains(static_cast<char>(letter)),
          "a grid is a torus (T), plane (P), Klein bottle (K), cross-surface (C) or sphere (S)");
  text.remove_prefix(1);
  const Side across = text.empty() ? Side{} : take_side(text);
  require(letter != 'S' || text.empty(), "a sphere has one size, as in :S30");
  const Side down = take(text, ',') ? take_side(text) : Side{across.size, {}};
  require(text.empty());
  require(letter == 'K' || !(across.seam.reversed || down.seam.reversed),
          "only a Klein bottle has a twist");
  require(letter == 'K' || letter == 'T' || (across.seam.shift == 0 && down.seam.shift == 0),
          "only a torus or a Klein bottle has a shift");
  require(letter == 'T' || letter == 'P' || (across.size != 0 && down.size != 0),
          "only a torus or a plane has an unbounded side");

  Seams seams;
  if (letter == 'T') seams = torus_seams(across, down);
  if (letter == 'K') seams = klein_seams(across, down);
  if (letter == 'C') seams = {Kind::cross, {0, true}, {0, true}};
  if (letter == 'S') seams.kind = Kind::sphere;
  const bool wraps = letter == 'T' && seams.kind == Kind::none;
  return {Axis(across.size, wraps), Axis(down.size, wraps), seams};
}

std::string spell_grid(const Grid& grid) {
  if (!grid.x.bounded() && !grid.y.bounded()) return {};
  const Kind kind = grid.seams.kind;
  if (kind == Kind::sphere) return fmt::format(":S{}", grid.x.size());
  const auto side = [kind](const Axis& axis, const Seam& seam) {
    return fmt::format("{}{}{}", axis.size(), kind == Kind::klein && seam.reversed ? "*" : "",
                       seam.shift != 0 ? fmt::format("{:+}", seam.shift) : "");
  };
  const char letter = grid.x.wraps() || grid.y.wraps() ? 'T' : "PTKC"[static_cast<size_t>(kind)];
  return fmt::format(":{}{},{}", letter, side(grid.x, grid.seams.across),
                     side(grid.y, grid.seams.down));
}

}  // namespace lifed
