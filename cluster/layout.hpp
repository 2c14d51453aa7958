#pragma once

#include "cluster/worker.hpp"

// Who gets which rows. Each worker has one band, so it has just two neighbours.

namespace lifed::cluster {

struct Place {
  WorkerPtr worker;
  Span rows;
};
/// From the top down. Together they cover every row.
using Layout = std::vector<Place>;

/// Whether these workers could hold a board of that size between them.
bool have_room(const std::vector<WorkerPtr>& workers, double bytes);

/// Each one's part of a board: by their threads, unless their memory forbids.
std::vector<double> shares_of(const std::vector<WorkerPtr>& workers, double bytes);

/// Cuts a board, given the bytes in each of its rows. Some workers get nothing if there are few.
Layout lay_out(const std::vector<WorkerPtr>& workers, const std::map<int64_t, size_t>& row_bytes);

}  // namespace lifed::cluster
