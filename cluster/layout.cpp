#include "cluster/layout.hpp"

namespace lifed::cluster {
namespace {

std::vector<double> in_proportion(const std::vector<WorkerPtr>& workers, auto weight) {
  double total = 0;
  for (const WorkerPtr& worker : workers) total += static_cast<double>((*worker).*weight);
  std::vector<double> shares;
  shares.reserve(workers.size());
  for (const WorkerPtr& worker : workers)
    shares.push_back(static_cast<double>((*worker).*weight) / total);
  return shares;
}

}  // namespace

bool have_room(const std::vector<WorkerPtr>& workers, double bytes) {
  for (const WorkerPtr& worker : workers) bytes -= static_cast<double>(worker->room);
  return bytes < 0;
}

std::vector<double> shares_of(const std::vector<WorkerPtr>& workers, double bytes) {
  std::vector<double> shares = in_proportion(workers, &Worker::threads);
  for (size_t i = 0; i < workers.size(); ++i) {
    if (shares[i] * bytes > 0.7 * static_cast<double>(workers[i]->room))
      return in_proportion(workers, &Worker::room);
  }
  return shares;
}

Layout lay_out(const std::vector<WorkerPtr>& workers, const std::map<int64_t, size_t>& row_bytes) {
  double total = 0;
  for (const auto& [row, bytes] : row_bytes) total += static_cast<double>(bytes);
  const std::vector<double> shares = shares_of(workers, total);
  Layout layout{{workers.front(), Board().rows()}};
  double placed = 0;
  double due = shares.front() * total;
  for (const auto& [row, bytes] : row_bytes) {
    const auto size = static_cast<double>(bytes);
    if (placed > 0 && placed + size / 2 > due && layout.size() < workers.size()) {
      due += shares[layout.size()] * total;
      const Wide last = std::exchange(layout.back().rows.last, Wide{row} - 1);
      layout.push_back({workers[layout.size()], {row, last}});
    }
    placed += size;
  }
  return layout;
}

}  // namespace lifed::cluster
