#include "actors/children.hpp"

namespace lifed {
namespace {

/// To itself. A long step goes in slices, between which other actors run and a crash can land.
using NextSlice = caf::atom_constant<caf::atom("slice")>;

/// It keeps nothing between rounds. The patch's cells come with each `Ask`, as part of an immutable
/// board, so a restarted cell actor only has to be asked again.
class Cell {
 public:
  static constexpr size_t kMessagesInTurn = 1;

  explicit Cell(otp::Self& self) : self_(self) {}

  caf::behavior behavior() {
    return {
        [this](Ask& ask) { on_ask(std::move(ask)); },
        [this](NextSlice) { work(); },
    };
  }

 private:
  void on_ask(Ask ask) {
    const bool busy = step_ != nullptr;
    if (busy && ask.open == ask_.open && ask.index == ask_.index) return;
    step_ = ask.open->round->start(ask.index);
    ask_ = std::move(ask);
    universe_ = caf::actor_cast<caf::actor>(self_.current_sender());
    if (!busy) work();
  }

  void work() {
    if (!ask_.open->abandoned) {
      if (!step_->resume()) {
        self_.send(&self_, NextSlice::value);
        return;
      }
      self_.send(universe_, Answer{ask_.open->epoch, ask_.index, std::move(step_)});
    }
    step_ = nullptr;
    ask_ = {};
    universe_ = nullptr;
  }

  otp::Self& self_;
  Ask ask_{};
  std::unique_ptr<Step> step_;
  caf::actor universe_;
};

}  // namespace

caf::actor spawn_cell(const otp::Family& family) { return otp::spawn<Cell>(family.supervisor); }

}  // namespace lifed
