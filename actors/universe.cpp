// The universe actor. It runs a `UniverseDriver`, and fans each round out to the cell actors.

#include "actors/children.hpp"
#include "universe/driver.hpp"

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::PreparedEdits)

namespace lifed {
namespace {

/// From the universe's state: there are requests or news.
using Wake = caf::atom_constant<caf::atom("wake")>;
/// From the actor to itself: call `UniverseDriver::proceed`.
using Proceed = caf::atom_constant<caf::atom("proceed")>;
/// From the actor to itself, after a delay: a run's next step may be due.
using Alarm = caf::atom_constant<caf::atom("alarm")>;

/// Replies that go out when the last reference to them is dropped.
struct HeldReplies {
  ~HeldReplies() {
    for (PendingReply& reply : all) std::move(reply).send();
  }
  std::vector<PendingReply> all;
  Completion also;  ///< Is dropped together with the replies.
};

class Universe final : Executor {
 public:
  Universe(otp::Self& self, UniversePtr state, std::shared_ptr<const otp::ChildTable> siblings)
      : self_(self), siblings_(std::move(siblings)), driver_(std::move(state), *this) {}

  caf::behavior behavior() {
    return {
        [this](Answer& answer) {
          driver_.on_answer(answer.epoch, answer.index, std::move(answer.step));
        },
        [this](const Found& found) { ask_cells(found); },
        [this](Wake) { driver_.take_submissions(); },
        [this](Proceed) { driver_.proceed(); },
        [this](Alarm, Time time) { driver_.on_alarm(time); },
        [this](PreparedEdits& edits) { driver_.on_prepared(std::move(edits)); },
        [this](const CellRestarted& news) { ask_again(news); },
        [this](SiblingStarted& news) { rebuild_cells(std::move(news.completion)); },
        [this](otp::Start& start) { return on_start(std::move(start.completion)); },
    };
  }

 private:
  // The fan-out. The registry says which cell actor has each patch, and each is asked to advance.

  void start_steps(const OpenRoundPtr& open) override {
    tell(self_, *siblings_, kRegistryName, Lookup{open});
  }

  void ask_cells(const Found& found) {
    if (!driver_.is_current(found.epoch)) return;
    for (size_t i = 0; i < found.cells.size(); ++i) ask(i, found.cells[i]);
  }

  void ask(size_t index, const caf::actor& cell) {
    if (cell && !driver_.has_answer(index)) self_.send(cell, Ask{driver_.open_round(), index});
  }

  // Each commit reaps and sows the cell actors.

  void on_commit(const Commit& before, const Commit& after) override {
    const bool same_engine = after.engine == before.engine;
    ReapAndSowLists patches =
        after.engine->patches_to_reap_and_sow(same_engine ? before.world : World(), after.world);
    if (!patches.empty() || !same_engine) reap_and_sow(std::move(patches), !same_engine, {});
  }

  void reap_and_sow(ReapAndSowLists patches, bool from_scratch, Completion also) {
    // Replies wait for the registry, so that a client finds the cell actors that it has just sown.
    auto replies = std::make_shared<HeldReplies>();
    replies->also = std::move(also);
    held_replies_ = replies;
    tell(self_, *siblings_, kRegistryName, ReapAndSow{std::move(patches), from_scratch, replies});
  }

  void reply(PendingReply reply) override {
    const auto held = held_replies_.lock();
    held ? held->all.push_back(std::move(reply)) : std::move(reply).send();
  }

  // Time, and edits that take long.

  Time now() const override { return self_.clock().now(); }
  void proceed_soon() override { self_.send(&self_, Proceed::value); }
  void set_alarm(Time time) override { self_.scheduled_send(&self_, time, Alarm::value, time); }

  std::function<void(PreparedEdits)> prepared_edits_receiver() override {
    return [self = caf::actor(&self_)](PreparedEdits edits) {
      caf::anon_send(self, std::move(edits));
    };
  }

  // Recovery from crashes. All of it starts from the last commit.

  otp::Started on_start(Completion completion) {
    driver_.claim([self = caf::actor(&self_)] { caf::anon_send(self, Wake::value); });
    rebuild_cells(std::move(completion));
    driver_.take_submissions();
    return {};
  }

  void rebuild_cells(Completion completion) {
    const CommitPtr& last = driver_.last();
    if (!last) return;
    reap_and_sow(last->engine->patches_to_reap_and_sow(World(), last->world), true,
                 std::move(completion));
    if (driver_.open_round()) start_steps(driver_.open_round());
  }

  void ask_again(const CellRestarted& news) {
    if (!driver_.open_round()) return;
    const auto patches = driver_.open_round()->round->patches();
    const auto found = std::ranges::lower_bound(patches, news.patch);
    if (found != patches.end() && *found == news.patch) ask(found - patches.begin(), news.cell);
  }

  otp::Self& self_;
  std::shared_ptr<const otp::ChildTable> siblings_;
  /// The replies that wait for the latest `ReapAndSow`. It expires once that has been carried out.
  std::weak_ptr<HeldReplies> held_replies_;
  UniverseDriver driver_;
};

}  // namespace

caf::actor spawn_universe(const otp::ChildContext& parent, UniversePtr state) {
  return otp::spawn<Universe>(parent.supervisor, std::move(state), parent.siblings);
}

}  // namespace lifed
