#pragma once

#include <map>

#include "life/board/board.hpp"
#include "store/bytes.hpp"

// The messages between the daemon and its workers. Both run the same program, so regions travel in
// their in-memory layout.
//
//     order:   Order, shard to start from (0 for none), shard to make (0 for none), details
//     answer:  0, results;  or 1, refusal code, message

namespace lifed::cluster {

using store::Reader;
using store::Writer;

/// What the daemon can ask of a worker. A worker holds *shards*: boards that have only a run of
/// region rows. A shard is immutable, so an order names the shard to start from and, if it makes a
/// new shard, the number to keep that under.
enum class Order {
  blank,   ///< Makes an empty shard from a rule, a generation and a span of rows.
  narrow,  ///< Gives the shard a new span of rows, and drops the regions outside it.
  add,     ///< Adds packed regions.
  unpack,  ///< Adds a piece of a checkpoint.
  edit,    ///< Applies a journal entry.
  step,    ///< Steps some generations, given the neighbours' rims.
  // The orders from here on make no shard. `WorkerRequest` relies on their coming last.
  describe,     ///< Answers with a `Summary`, as `edit` and `step` do too.
  fetch,        ///< Answers with the packed regions in an area.
  release,      ///< Frees the shard.
  list_actors,  ///< Answers with a listing of the worker's actors.
  crash,        ///< Crashes the worker's actor at a path.
};

/// All that the daemon knows of a shard.
struct Summary {
  uint64_t population = 0;
  Box box;
  bool restless = false;                ///< Whether any region is awake.
  std::map<int64_t, size_t> row_bytes;  ///< The bytes in each region row.
  /// The shard's first and last 32 cell rows, as packed regions, for the shards above and below.
  std::string top;
  std::string bottom;

  size_t bytes() const;
};

/// The memory that each occupied region row of a board takes.
std::map<int64_t, size_t> bytes_by_row(const Board& board);

void write_summary(Writer& out, const Board& shard);
Summary read_summary(Reader& in);

void write_span(Writer& out, const Span& span);
Span read_span(Reader& in);

/// Encodes the regions that overlap `area`.
std::string pack_regions(const Board& board, const Box& area);
/// Decodes regions from `pack_regions`, or a rim from a `Summary`, and puts them on `board`.
void add_regions(Board& board, std::string packed);

/// The box of cells that the given region rows cover, across the whole grid.
Box cells_of_rows(const Grid& grid, const Span& rows);

}  // namespace lifed::cluster
