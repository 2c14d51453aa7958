#include "actors/children.hpp"

namespace lifed {
namespace {

/// From a cell actor to itself: run the next slice of the step. A long step runs in slices, so that
/// other actors can run, and a crash can take effect, between them.
using NextSlice = caf::atom_constant<caf::atom("slice")>;

/// A cell actor steps one patch when it is asked to, and answers with the finished step. Despite
/// its name it is not one Life cell, except under the `cells` engine, where a patch is one live
/// cell.
///
/// It holds no cells between rounds. Each `Ask` brings the round, whose cells are immutable, so a
/// restarted cell actor only has to be asked again.
class Cell {
 public:
  static constexpr size_t kMessagesInTurn = 1;

  explicit Cell(otp::Self& self) : self_(self) {}

  caf::behavior behavior() {
    return {
        [this](Ask& ask) { on_ask(std::move(ask)); },
        [this](NextSlice, uint64_t number) {
          if (step_ && number == steps_begun_) work();
        },
    };
  }

 private:
  void on_ask(Ask ask) {
    if (step_ && ask.open == ask_.open && ask.index == ask_.index) return;
    step_ = ask.open->round->start(ask.index);
    ++steps_begun_;
    ask_ = std::move(ask);
    universe_ = caf::actor_cast<caf::actor>(self_.current_sender());
    work();
  }

  void work() {
    if (!ask_.open->abandoned) {
      if (!step_->resume()) {
        step_->await([self = caf::actor(&self_), number = steps_begun_] {
          caf::anon_send(self, NextSlice::value, number);
        });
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
  uint64_t steps_begun_ = 0;  ///< Numbers the steps, so that a stale `NextSlice` is ignored.
  caf::actor universe_;
};

}  // namespace

caf::actor spawn_cell(const otp::ChildContext& parent) {
  return otp::spawn<Cell>(parent.supervisor);
}

}  // namespace lifed
