#include "life/editor.hpp"

#include "life/bits.hpp"
#include "life/kernel.hpp"
#include "life/limits.hpp"
#include "life/refusal.hpp"

namespace lifed {
namespace {

/// Drafts are committed once they take this much, so that a large edit needs little extra memory.
constexpr size_t kDraftBytes = 4 * limits::kMebibyte;

/// Where two bitmaps differ.
struct Difference {
  RowSet rows;
  Tally cells{};
};

Difference compare(const Bitmap& a, const Bitmap& b) {
  Difference difference;
  std::array<Row, kRegionSide> differing;
  size_t count = 0;
  for_each_row_of_both(a, b, [&](int y, const Row& first, const Row& second) {
    const Row row = first ^ second;
    if (!row.any()) return;
    difference.rows.insert(y);
    differing[count++] = row;
  });
  difference.cells = tally({differing.data(), count});
  return difference;
}

}  // namespace

Editor::Editor(const Board& board, const Budget& budget)
    : before_(board), after_(board), budget_(budget) {
  budget_.bytes = std::max(budget.bytes, board.bytes());
}

void Editor::set(Wide x, Wide y, bool alive) {
  const Place place = locate(x, y);
  if (place.row.test(place.column) != alive) place.row.flip(place.column);
}

void Editor::toggle(Wide x, Wide y) {
  const Place place = locate(x, y);
  place.row.flip(place.column);
}

void Editor::sow(Wide x, Wide y, std::span<const uint64_t> bits) {
  for (int64_t offset = 0; offset < 64 * std::ssize(bits);) {
    const uint64_t ahead = word_at(bits, offset);
    offset += std::countr_zero(ahead);
    if (ahead == 0) continue;
    const Place place = locate(x + offset, y);
    // The last region of the plane reaches past the last address; the next cell there is refused.
    const Wide addresses_left = Wide{kMaxAddress} - (x + offset) + 1;
    const int room = after_.grid().x.bounded()
                         ? place.room
                         : static_cast<int>(std::min<Wide>(place.room, addresses_left));
    PlainRow plain;
    for (int i = 0; i < Row::kWords; ++i) plain[i] = word_at(bits, offset - place.column + 64 * i);
    place.row =
        place.row | (Row::from_plain(plain) & Row::columns(place.column, place.column + room));
    offset += room;
  }
}

void Editor::wipe(const Box& area) {
  flush();
  for (const Grid::Piece& piece : after_.grid().cover(area)) {
    for (const Point position : after_.regions_in(piece.box)) {
      Draft& draft = open(position);
      const Box part = piece.box & draft.box;
      const int left = static_cast<int>(part.x.first - draft.box.x.first) + kRim;
      const int top = static_cast<int>(part.y.first - draft.box.y.first) + kRim;
      const Row kept = ~Row::columns(left, left + static_cast<int>(part.x.size()));
      draft.used.for_each(top, top + static_cast<int>(part.y.size()), [&](int y) {
        draft.rows[draft.index[y]] = draft.rows[draft.index[y]] & kept;
      });
      flush();
    }
  }
}

void Editor::expect(Wide width, Wide height) const {
  const auto regions = [](Wide cells) {
    return std::floor(static_cast<double>(cells) / kRegionSide) + 1;
  };
  const double rows = regions(width) * static_cast<double>(height);
  const double bytes = rows * sizeof(Row) + regions(width) * regions(height) * Region::kOverhead;
  if (bytes > static_cast<double>(budget_.bytes)) refuse_for_memory(budget_.bytes);
}

Edited Editor::finish() && {
  flush();
  if (after_.population() == 0) after_ = Board(after_.rule(), after_.generation());
  return {std::move(after_), changed_};
}

Editor::Draft& Editor::open(Point position) {
  // Patterns arrive row by row, so within a band of regions every draft is soon needed again.
  if (position.y != recent_band_ && draft_bytes_ > kDraftBytes) flush();
  recent_band_ = position.y;
  std::unique_ptr<Draft>& draft = drafts_[position];
  if (!draft) {
    const Bitmap& cells = after_.cells(position);
    draft = std::make_unique_for_overwrite<Draft>();
    draft->box = after_.grid().region_box(position);
    draft->used = cells.live_rows();
    draft->rows.assign(cells.rows().begin(), cells.rows().end());
    uint16_t next = 0;
    draft->used.for_each([&](int y) { draft->index[y] = next++; });
    draft_bytes_ += sizeof(Draft) + draft->rows.size() * sizeof(Row);
    charge(0);
  }
  recent_ = draft.get();
  return *draft;
}

Editor::Place Editor::locate(Wide x, Wide y) {
  const Point cell = after_.grid().resolve(x, y);
  const bool same_region = recent_ != nullptr && recent_->box.contains(cell);
  Draft& draft = same_region ? *recent_ : open(after_.grid().region_of(cell));
  const int row = static_cast<int>(cell.y - draft.box.y.first) + kRim;
  if (!draft.used.contains(row)) {
    charge(sizeof(Row));
    draft.used.insert(row);
    draft.index[row] = static_cast<uint16_t>(draft.rows.size());
    draft.rows.push_back({});
  }
  return {draft.rows[draft.index[row]], static_cast<int>(cell.x - draft.box.x.first) + kRim,
          static_cast<int>(draft.box.x.last - cell.x) + 1};
}

void Editor::charge(size_t bytes) {
  draft_bytes_ += bytes;
  // Drafts repeat rows that the board has too, so alone they prove nothing until they are large.
  if (draft_bytes_ > std::max(budget_.bytes, 2 * kDraftBytes)) refuse_for_memory(budget_.bytes);
}

void Editor::flush() {
  for (auto& [position, draft] : drafts_) {
    commit(position, *draft);
    draft.reset();
  }
  drafts_.clear();
  draft_bytes_ = 0;
  recent_ = nullptr;
  poll();
}

void Editor::commit(Point position, const Draft& draft) {
  RowSet live;
  int count = 0;
  draft.used.for_each([&](int y) {
    if (!draft.rows[draft.index[y]].any()) return;
    live.insert(y);
    ++count;
  });
  auto rows = std::make_unique_for_overwrite<Row[]>(count);
  Row* next = rows.get();
  live.for_each([&](int y) { *next++ = draft.rows[draft.index[y]]; });

  auto region = std::make_shared<Region>();
  region->cells = Bitmap(live, count, std::move(rows));
  const Bitmap& replaced = after_.cells(position);
  const Difference difference = compare(replaced, region->cells);
  if (difference.rows.empty()) return;

  const Bitmap& original = before_.cells(position);
  if (&original == &replaced) {
    changed_ += difference.cells.population;
  } else {
    changed_ += compare(original, region->cells).cells.population;
    changed_ -= compare(original, replaced).cells.population;
  }

  if (const Region* old = after_.region(position)) region->changes = old->changes;
  region->changes.rows = region->changes.rows | difference.rows;
  region->changes.add_columns(difference.cells.columns, static_cast<int>(draft.box.x.size()));
  region->work = static_cast<uint32_t>(kRim * region->changes.rows.size());
  if (region->vacant(static_cast<int>(draft.box.y.size()))) region.reset();
  after_.put(position, std::move(region));
}

}  // namespace lifed
