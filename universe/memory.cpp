#include "universe/memory.hpp"

#include <fmt/format.h>

#include "life/base/limits.hpp"

namespace lifed {
namespace {

size_t allowance_of(const UniverseState& universe, size_t own_bytes) {
  const SharedContext& context = universe.context();
  return universe.may_take_all_memory ? context.all_boards() : context.allowance(own_bytes);
}

/// Counts, in `SharedContext::board_bytes`, the memory that an edit uses beyond what its universe
/// already had.
class Reservation {
 public:
  explicit Reservation(UniversePtr universe) : universe_(std::move(universe)) {}
  ~Reservation() { universe_->context().board_bytes -= extra_; }
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

  size_t allowance() const { return allowance_of(*universe_, own_); }

  void resize(size_t used) {
    SharedContext& context = universe_->context();
    const size_t extra = used - std::min(used, own_);
    context.board_bytes += extra - std::exchange(extra_, extra);
    const size_t allowed = allowance_of(*universe_, used);
    if (extra > 0 && used > allowed) refuse_for_memory(allowed);
    context.engines.tables->free_tables_over_limit();
  }

 private:
  UniversePtr universe_;
  size_t own_ = universe_->last()->bytes();
  size_t extra_ = 0;
};

/// Returns a function that stops the work if need be, and reserves the bytes that it is given.
std::function<void(size_t)> reserver(SharedContext& context, StopCheck check_stop) {
  return [memory = std::make_shared<WorkingMemory>(context),
          check_stop = std::move(check_stop)](size_t bytes) {
    if (check_stop) check_stop();
    memory->reserve(bytes);
  };
}

}  // namespace

void WorkingMemory::set(size_t bytes) {
  if (bytes == bytes_) return;
  context_.working_bytes += bytes - std::exchange(bytes_, bytes);
  context_.engines.tables->free_tables_over_limit();
}

void WorkingMemory::reserve(size_t bytes) {
  if (bytes <= bytes_) return;
  const size_t most = bytes_ + context_.working_room();
  if (bytes > most) {
    throw Refusal(Code::limit,
                  fmt::format("this would take more than the {:.1f} MiB that --memory has left",
                              static_cast<double>(most) / limits::kMebibyte));
  }
  // Reserving a little ahead keeps text that grows by the line from touching the total each time.
  set(std::min(most, bytes + bytes / 16));
}

size_t allowance_of(const UniverseState& universe) {
  return allowance_of(universe, universe.last()->bytes());
}

Budget budget_for_edit(const UniversePtr& universe, const StopCheck& check_stop) {
  const auto reservation = std::make_shared<Reservation>(universe);
  return {reservation->allowance(),
          [reservation, check_stop](size_t used) {
            check_stop();
            reservation->resize(used);
          },
          reserver(universe->context(), check_stop)};
}

Budget budget_for_reading(SharedContext& context, const StopCheck& check_stop) {
  return {context.working_room(), reserver(context, check_stop), reserver(context, check_stop)};
}

}  // namespace lifed
