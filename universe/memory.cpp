#include "universe/memory.hpp"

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

}  // namespace

size_t allowance_of(const UniverseState& universe) {
  return allowance_of(universe, universe.last()->bytes());
}

Budget budget_for_edit(const UniversePtr& universe, std::shared_ptr<const std::atomic<bool>> stop) {
  const auto reservation = std::make_shared<Reservation>(universe);
  return {reservation->allowance(), [reservation, stop = std::move(stop)](size_t used) {
            if (*stop) throw Refusal(Code::restarted, "the edit was abandoned");
            reservation->resize(used);
          }};
}

}  // namespace lifed
