#pragma once

#include "cluster/worker.hpp"

// Who gets which rows. Each worker has one band, so it has just two neighbours.

namespace lifed::cluster {

/// A worker, and the bytes that it has free for one board.
struct Offer {
  WorkerPtr worker;
  double room;
};
using Offers = std::vector<Offer>;

struct Place {
  WorkerPtr worker;
  Span rows;
};
/// From the top down. Together they cover every row.
using Layout = std::vector<Place>;

/// Whether these workers could hold a board of that size between them.
bool have_room(const Offers& offers, double bytes);

/// Each one's part of a board: by their threads, unless their memory forbids.
std::vector<double> shares_of(const Offers& offers, double bytes);

/// Cuts a board, given the bytes in each of its rows. Some workers get nothing if there are few.
Layout lay_out(const Offers& offers, const std::map<int64_t, size_t>& row_bytes);

}  // namespace lifed::cluster
