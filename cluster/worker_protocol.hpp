#pragma once

#include <map>

#include "life/board/board.hpp"
#include "store/bytes.hpp"

// What the daemon and its workers send each other. Both are the same program, so regions go as they
// lie in memory.

namespace lifed::cluster {

using store::Reader;
using store::Writer;

/// A worker holds *shards*: boards that have only a band of region rows. A shard never changes, so
/// an order names one to start from and, if it makes one, a number for that.
enum class Order {
  blank,   ///< From a rule, a generation and rows.
  narrow,  ///< To other rows.
  add,     ///< Regions.
  unpack,  ///< Adds a piece of a checkpoint.
  edit,    ///< Applies a journal entry.
  step,    ///< Some generations, given the neighbours' rims.
  // Those from here on make no shard.
  describe,  ///< Answers with a `Summary`, as `edit` and `step` do too.
  fetch,     ///< The regions in an area.
  release,
  list_actors,
  crash,
};

/// All that the daemon knows of a shard.
struct Summary {
  uint64_t population = 0;
  Box box;
  bool restless = false;
  std::map<int64_t, size_t> row_bytes;
  /// Its rims, as regions, for the shards above and below.
  std::string top;
  std::string bottom;

  size_t bytes() const;
};

std::map<int64_t, size_t> bytes_by_row(const Board& board);

void write_summary(Writer& out, const Board& shard);
Summary read_summary(Reader& in);

void write_span(Writer& out, const Span& span);
Span read_span(Reader& in);

std::string pack_regions(const Board& board, const Box& area);
void add_regions(Board& board, std::string packed);

/// The addresses of some rows of regions.
Box cells_of_rows(const Grid& grid, const Span& rows);

}  // namespace lifed::cluster
