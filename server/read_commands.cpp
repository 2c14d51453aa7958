// Reads never go through an actor. They use the last commit, which is always a whole generation.

#include <fmt/format.h>

#include <array>

#include "formats/pattern.hpp"
#include "life/digest.hpp"
#include "server/cell_text.hpp"
#include "server/session.hpp"

namespace lifed {
namespace {

/// Replies with `read(board)`.
template <class Read>
void read_board(const Call& call, Read read) {
  const CommitPtr commit = call.universe()->last();
  call.respond.compute(is_crowded(commit->board), [commit, read] { return read(commit->board); });
}

void status(Call& call) {
  respond_with_status(call.respond, call.session.universe, call.universe()->last());
}

void alive(Call& call) {
  const Point asked = call.args.point(0);
  const CommitPtr commit = call.universe()->last();
  const Board& board = commit->board;
  const Point cell = board.grid().resolve(asked.x, asked.y);
  call.respond(Record{{"alive", Count(board.alive(cell) ? 1 : 0)},
                      {"neighbours", Count(board.neighbours(cell))}});
}

void cells(Call& call) {
  read_board(call, [area = call.args.area()](const Board& board) {
    List list;
    append_cells(list.text,
                 live_cells(board, area.value_or(board.grid().box()), limits::kListedCells), "",
                 ' ', '\n');
    return list;
  });
}

std::string glyph(const Arguments& args, std::string_view key, std::string_view otherwise) {
  const std::string_view text = args.option(key).value_or(otherwise);
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7f; };
  if (text.empty() || text.size() > limits::kGlyphBytes || std::ranges::any_of(text, is_control)) {
    args.refuse(fmt::format("1 to {} bytes of printable text for {}", limits::kGlyphBytes, key),
                text);
  }
  return std::string(text);
}

void show(Call& call) {
  const auto picture = [commit = call.universe()->last(), area = call.args.area(),
                        alive = glyph(call.args, "alive", "O"),
                        dead = glyph(call.args, "dead", ".")] {
    const Board& board = commit->board;
    const Box shown = area ? *area : board.grid().bounded() ? board.grid().box() : board.box();
    return Body{draw(board, shown, alive, dead)};
  };
  call.respond.compute(true, picture);
}

void hash(Call& call) {
  read_board(call, [](const Board& board) {
    return Record{{"hash", fmt::format("{:016x}", digest(board))}};
  });
}

void export_pattern(Call& call) {
  read_board(call, [format = std::string(call.args.option("format").value_or("rle"))](
                       const Board& board) { return Body{write_pattern(board, format)}; });
}

constexpr auto kCommands = std::to_array<Command>({
    {"status", "", "Describes the universe.",
     "`universe generation population box rule engine device running revision`", status},
    {"alive", "X Y", "Looks one cell up.", "`alive neighbours`", alive, 2, 2},
    {"cells", "[X Y W H]", "Lists the live cells, or those of an area, row by row.",
     "list of `x y`", cells, 0, 4},
    {"show", "[X Y W H] [alive=O] [dead=.]",
     "Draws an area as text; by default all of a bounded grid, or else the box.", "body", show, 0,
     4},
    {"hash", "", "Digests the cells and their positions. Every engine gives the same digest.",
     "`hash`", hash},
    {"export", "[format=rle]", "Writes the pattern, with its position, rule and generation.",
     "body", export_pattern},
});

}  // namespace

CommandGroup read_commands() { return {"Reading", kCommands}; }

}  // namespace lifed
