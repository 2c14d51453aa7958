#include "cluster/layout.hpp"

namespace lifed::cluster {
namespace {

std::vector<double> in_proportion(const Offers& offers, auto weight) {
  double total = 0;
  for (const Offer& offer : offers) total += weight(offer);
  std::vector<double> shares;
  shares.reserve(offers.size());
  for (const Offer& offer : offers) shares.push_back(weight(offer) / total);
  return shares;
}

}  // namespace

bool have_room(const Offers& offers, double bytes) {
  for (const Offer& offer : offers) bytes -= offer.room;
  return bytes < 0;
}

std::vector<double> shares_of(const Offers& offers, double bytes) {
  std::vector<double> shares =
      in_proportion(offers, [](const Offer& offer) { return offer.worker->threads; });
  for (size_t i = 0; i < offers.size(); ++i) {
    if (shares[i] * bytes > 0.7 * offers[i].room)
      return in_proportion(offers, [](const Offer& offer) { return offer.room; });
  }
  return shares;
}

Layout lay_out(const Offers& offers, const std::map<int64_t, size_t>& row_bytes) {
  double total = 0;
  for (const auto& [row, bytes] : row_bytes) total += static_cast<double>(bytes);
  const std::vector<double> shares = shares_of(offers, total);
  Layout layout;
  double placed = 0;
  double due = shares.front() * total;
  size_t worker_index = 0;
  for (const auto& [row, bytes] : row_bytes) {
    const auto size = static_cast<double>(bytes);
    // Skip a worker whose whole share is less than half of this row.
    for (bool full = placed + size / 2 > due; full && worker_index + 1 < offers.size();) {
      due += shares[++worker_index] * total;
      full = shares[worker_index] * total < size / 2;
    }
    placed += size;
    if (!layout.empty() && layout.back().worker == offers[worker_index].worker) continue;
    if (!layout.empty()) layout.back().rows.last = Wide{row} - 1;
    layout.push_back(
        {offers[worker_index].worker, {layout.empty() ? kMinAddress : row, kMaxAddress}});
  }
  return layout;
}

}  // namespace lifed::cluster
