#include "supervisor/supervisor.hpp"

#include <gmock/gmock.h>

#include <caf/actor_system.hpp>

#include "supervisor/scheduler.hpp"
#include "tests/support/mailbox.hpp"

namespace lifed::otp {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using Lines = std::vector<std::string>;
using Finish = caf::atom_constant<caf::atom("finish")>;

struct Worker {
  explicit Worker(Self& self, bool stubborn = false) : self(self), stubborn(stubborn) {}

  caf::behavior behavior() {
    if (stubborn) self.set_exit_handler([](caf::exit_msg&) {});
    return {[this](Finish) { self.quit(); }, [](Start&) { return Started{}; }};
  }

  Self& self;
  bool stubborn;
};

ChildSpec worker(std::string name, Restart restart = Restart::permanent) {
  return {.name = std::move(name),
          .start = [](const ChildContext& parent) { return spawn<Worker>(parent.supervisor); },
          .restart = restart,
          .confirms_start = true};
}

SupervisorSpec over(const std::vector<ChildSpec>& children, Intensity intensity = {100, 1h}) {
  return {.children = [children] { return children; }, .intensity = intensity};
}

ChildSpec nested(std::string name, SupervisorSpec spec) {
  return {.name = std::move(name), .supervisor = std::make_shared<SupervisorSpec>(std::move(spec))};
}

class Supervision : public testing::Test {
 protected:
  ~Supervision() override { ask_to_stop(root_.actor); }

  void start(SupervisorSpec spec) {
    const auto listener = [this](const Report& report) {
      events_.post(std::string(to_string(report.event)) + ' ' + report.path);
    };
    root_ = start_root(system_, std::move(spec), listener, marker());
  }

  /// Posts "done" when it is dropped.
  Completion marker() {
    return on_completion([this] { events_.post("done"); });
  }

  Lines until(const std::string& last) {
    return events_.until([&](const std::string& event) { return event == last; });
  }

  caf::actor at(std::string_view path) const { return root_.child_table->find_path(path).actor; }
  void crash(std::string_view path) const { caf::anon_send(at(path), Crash{}); }
  void finish(std::string_view path) const { caf::anon_send(at(path), Finish::value); }

  caf::actor_system_config& configured() {
    configure_scheduler(config_, 2);
    return config_;
  }

  test::Mailbox<std::string> events_;
  caf::actor_system_config config_;
  caf::actor_system system_{configured()};
  Root root_;
};

TEST_F(Supervision, StartsInOrderAndStopsInReverse) {
  start(over({worker("a"), nested("b", over({worker("x"), worker("y")})), worker("c")}));
  EXPECT_THAT(until("done"),
              ElementsAre("start a", "start b/x", "start b/y", "start b", "start c", "done"));
  ask_to_stop(root_.actor);
  EXPECT_THAT(until("stop a"), ElementsAre("stop c", "stop b/y", "stop b/x", "stop b", "stop a"));
}

TEST_F(Supervision, RestartsOnlyTheChildThatCrashed) {
  start(over({worker("a"), worker("b")}));
  until("done");
  const caf::actor a = at("a");
  const caf::actor b = at("b");
  crash("a");
  EXPECT_THAT(until("restart a"), ElementsAre("crash a", "restart a"));
  EXPECT_TRUE(at("a") != a);
  EXPECT_TRUE(at("b") == b);
  EXPECT_EQ(root_.child_table->find("a").restarts, 1);
}

TEST_F(Supervision, RestartsByTheChildsKind) {
  start(over({worker("permanent"), worker("transient", Restart::transient),
              worker("temporary", Restart::temporary)}));
  until("done");
  crash("transient");
  until("restart transient");
  finish("transient");
  until("exit transient");
  crash("temporary");
  until("crash temporary");
  finish("permanent");
  EXPECT_THAT(until("restart permanent"), ElementsAre("exit permanent", "restart permanent"));
  EXPECT_EQ(root_.child_table->list().size(), 1);
}

TEST_F(Supervision, EscalatesOnlyPastTheIntensity) {
  start(over({nested("s", over({worker("a"), worker("b")}, {2, 1h}))}));
  until("done");
  for (const std::string name : {"s/a", "s/b"}) {
    crash(name);
    EXPECT_THAT(until("restart " + name), ElementsAre("crash " + name, "restart " + name));
  }
  crash("s/a");
  EXPECT_THAT(until("restart s"), ElementsAre("crash s/a", "escalate s", "stop s/b", "exit s",
                                              "start s/a", "start s/b", "restart s"));
}

TEST_F(Supervision, OneThatBacksOffNeverGivesUp) {
  SupervisorSpec spec = over({worker("a")}, {0, 1h});
  spec.backs_off = true;
  start(spec);
  until("done");
  for (int i = 0; i < 3; ++i) {
    crash("a");
    EXPECT_THAT(until("restart a"), ElementsAre("crash a", "backoff a", "restart a"));
  }
}

TEST_F(Supervision, AFailedStartStopsThoseAlreadyStarted) {
  const ChildSpec broken{.name = "b", .start = [](const ChildContext&) -> caf::actor {
                           throw std::runtime_error("no");
                         }};
  start(over({worker("a"), broken, worker("c")}));
  EXPECT_THAT(until("done"), ElementsAre("start a", "crash b", "stop a", "done"));
}

TEST_F(Supervision, KillsAChildThatWillNotStop) {
  start(over(
      {{.name = "a",
        .start = [](const ChildContext& parent) { return spawn<Worker>(parent.supervisor, true); },
        .shutdown = 1ms}}));
  until("done");
  ask_to_stop(root_.actor);
  EXPECT_THAT(until("stop a"), ElementsAre("stop a"));
}

TEST_F(Supervision, ADynamicOneTakesChildrenAndForgetsThemWhenRestarted) {
  start(over({nested("d", {.dynamic = true})}));
  until("done");
  caf::anon_send(at("d"), Update{.start = {worker("a"), worker("b")}, .completion = marker()});
  until("done");
  caf::anon_send(at("d"), Update{.stop = {"a"}});
  EXPECT_THAT(until("stop d/a"), ElementsAre("stop d/a"));
  EXPECT_TRUE(at("d/b"));
  crash("d");
  until("restart d");
  EXPECT_FALSE(at("d/b"));
}

// If the last reference to a dead supervisor is a delayed message, CAF's clock thread destroys it.
// Releasing its children there would deadlock, and no later delay would ever end.
TEST_F(Supervision, ADeadSupervisorWithADelayedMessageDoesNotHangTheClock) {
  std::vector<ChildSpec> children;
  children.reserve(100);
  for (int i = 0; i < 100; ++i) children.push_back(worker(std::to_string(i)));
  SupervisorSpec inner = over(children, {0, 1h});
  inner.dynamic = inner.backs_off = true;
  SupervisorSpec outer = over({nested("d", inner)}, {0, 1h});
  outer.backs_off = true;
  start(outer);
  until("done");
  for (int i = 0; i < 3; ++i) {
    crash("d/0");
    until("backoff d/0");
    crash("d");
    EXPECT_THAT(until("restart d"), testing::Contains("backoff d"));
  }
}

TEST(RestartWindow, ForgetsRestartsOlderThanItsPeriod) {
  RestartWindow window;
  const Intensity intensity{2, 5s};
  const Clock::time_point start;
  EXPECT_EQ(window.record(start, intensity), 0);
  EXPECT_EQ(window.record(start + 1s, intensity), 0);
  EXPECT_EQ(window.record(start + 5s, intensity), 1);
  EXPECT_EQ(window.record(start + 7s, intensity), 0);
}

TEST(Report, IsOneLineWhateverTheReason) {
  EXPECT_EQ(to_string(Report{Report::Event::crash, "a/b", "two\nlines", 3}),
            R"(event=crash path=a/b restarts=3 reason="two\nlines")");
}

}  // namespace
}  // namespace lifed::otp
