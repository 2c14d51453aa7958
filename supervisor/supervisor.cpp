#include "supervisor/supervisor.hpp"

#include <spdlog/spdlog.h>

#include <boost/unordered/unordered_flat_set.hpp>
#include <deque>

namespace lifed::otp {
namespace {

/// From a supervisor to itself: it is time to restart this child.
struct RestartDue {
  std::string name;
  uint64_t rank;
};
/// From a supervisor to itself: this child has run out of time to stop.
struct KillDue {
  caf::actor_id id;
};

}  // namespace
}  // namespace lifed::otp

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::otp::RestartDue)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::otp::KillDue)

namespace lifed::otp {
namespace {

using Event = Report::Event;

struct Child {
  enum class State { waiting, starting, running, stopping };

  ChildSpec spec;
  uint64_t rank = 0;
  State state = State::waiting;
  caf::actor actor{};
  uint64_t restarts = 0;
  std::string last_exit{};
  RestartWindow window{};
  Completion completion{};  ///< Dropped when the child is next running.

  /// Keeps another completion, as well as any that the child has already.
  void hold(Completion another) {
    if (completion.use_count() != 0) another = on_completion([completion = completion, another] {});
    completion = std::move(another);
  }
};
using ChildPtr = std::shared_ptr<Child>;

/// Where a supervisor stands in its tree.
struct TreePosition {
  std::string path;  ///< Empty for the root.
  uint64_t restarts = 0;
  std::shared_ptr<ChildTable> child_table;
  std::shared_ptr<const Listener> listener;
};

class Supervisor {
 public:
  Supervisor(Self& self, std::shared_ptr<const SupervisorSpec> spec, TreePosition place)
      : self_(self),
        spec_(std::move(spec)),
        place_(std::move(place)),
        siblings_(place_.child_table) {}

  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  /// A supervisor that crashes takes its children with it.
  ~Supervisor() {
    for (const auto& [id, child] : alive_) ask_to_stop(child->actor);
    for (const auto& [name, child] : children_) place_.child_table->erase(name);
  }

  caf::behavior behavior() {
    self_.set_down_handler([this](caf::down_msg& down) { on_down(down.source.id(), down.reason); });
    self_.set_exit_handler([this](caf::exit_msg& exit) { shut_down(exit.reason); });
    return {
        [this](Update& update) { on_update(update); },
        [this](Start& start) { on_start(start.completion); },
        [this](Started) { on_confirmed(self_.current_sender()->id()); },
        [this](CrashChild& crash) { on_crash_child(crash); },
        [this](const RestartDue& due) { on_restart_due(due); },
        [this](KillDue due) { on_kill_due(due); },
    };
  }

 private:
  enum class Phase { starting, running, stopping };

  // Starting

  void on_start(const Completion& completion) {
    parent_ = caf::actor_cast<caf::actor>(self_.current_sender());
    if (spec_->children) {
      for (ChildSpec& spec : spec_->children()) {
        unstarted_.push_back(adopt(std::move(spec)));
        unstarted_.back()->hold(completion);
      }
    }
    asked_to_start_ = true;
    continue_starting();
  }

  void continue_starting() {
    if (!asked_to_start_) return;
    while (phase_ == Phase::starting && !unstarted_.empty() && (spec_->dynamic || starting_ == 0)) {
      const ChildPtr child = std::move(unstarted_.front());
      unstarted_.pop_front();
      if (child->state == Child::State::waiting) launch(child);
    }
    if (phase_ != Phase::starting || starting_ > 0) return;
    phase_ = Phase::running;
    if (parent_) self_.send(std::exchange(parent_, {}), Started{});
  }

  /// Returns the child with the spec's name, adding it if there is none.
  const ChildPtr& adopt(ChildSpec spec) {
    ChildPtr& child = children_[spec.name];
    if (!child) child = std::make_shared<Child>(Child{std::move(spec), next_rank_++});
    return child;
  }

  void launch(const ChildPtr& child) {
    const ChildSpec& spec = child->spec;
    std::shared_ptr<ChildTable> child_table;
    try {
      if (spec.supervisor) {
        child_table = std::make_shared<ChildTable>();
        child->actor = spawn<Supervisor>(
            self_, spec.supervisor,
            TreePosition{path_of(*child), child->restarts, child_table, place_.listener});
      } else {
        child->actor = spec.start(parent());
      }
    } catch (const std::exception& exception) {
      on_ended(child, crash_reason(exception.what()));
      return;
    }
    self_.monitor(child->actor);
    alive_.emplace(child->actor.id(), child);
    place_.child_table->set(spec.name,
                            {child->actor, child->restarts, child->rank, std::move(child_table)});
    if (spec.supervisor || spec.confirms_start) {
      set_state(*child, Child::State::starting);
      self_.send(child->actor, Start{child->completion});
    } else {
      on_running(*child);
    }
  }

  void on_confirmed(caf::actor_id id) {
    const auto child = alive_.find(id);
    if (child == alive_.end() || child->second->state != Child::State::starting) return;
    on_running(*child->second);
    continue_starting();
  }

  void on_running(Child& child) {
    set_state(child, Child::State::running);
    report(child.restarts == 0 ? Event::start : Event::restart, child, child.last_exit);
    const Completion completion = std::move(child.completion);
    if (child.spec.on_started)
      child.spec.on_started(parent(), child.actor, child.restarts, completion);
  }

  // Restarting

  void on_down(caf::actor_id id, const caf::error& reason) {
    const auto found = alive_.find(id);
    if (found == alive_.end()) return;
    const ChildPtr child = std::move(found->second);
    alive_.erase(found);
    child->actor = nullptr;
    if (child->state == Child::State::stopping) {
      report(Event::stop, *child, describe(reason));
    } else {
      on_ended(child, reason);
    }
    continue_starting();
    continue_stopping();
  }

  void on_ended(const ChildPtr& child, const caf::error& reason) {
    const Exit exit = classify(reason);
    const bool never_started = child->state != Child::State::running && child->restarts == 0;
    set_state(*child, Child::State::waiting);
    child->last_exit = describe(reason);
    report(exit == Exit::crash ? Event::crash : Event::exit, *child, child->last_exit);

    if (phase_ == Phase::stopping || !wants_restart(child->spec.restart, exit)) {
      forget(*child);
    } else if (never_started && !spec_->dynamic) {
      shut_down(crash_reason(fmt::format("{} failed to start", child->spec.name)));
    } else {
      restart(child);
    }
  }

  void restart(const ChildPtr& child) {
    RestartWindow& window = spec_->backs_off ? child->window : window_;
    const size_t excess = window.record(self_.clock().now(), spec_->intensity);
    if (excess > 0 && !spec_->backs_off) {
      escalate(*child);
      return;
    }
    place_.child_table->set(child->spec.name, {nullptr, child->restarts, child->rank, nullptr});
    // The restart goes by message even when there is no delay, so that a child that cannot start
    // does not keep the supervisor from its other messages.
    const RestartDue due{child->spec.name, child->rank};
    if (excess == 0) {
      self_.send(&self_, due);
      return;
    }
    const auto delay = std::chrono::duration_cast<std::chrono::milliseconds>(backoff(excess));
    report(Event::backoff, *child, fmt::format("waiting {} ms", delay.count()));
    self_.delayed_send(&self_, delay, due);
  }

  void on_restart_due(const RestartDue& due) {
    const auto found = children_.find(due.name);
    if (phase_ == Phase::stopping || found == children_.end()) return;
    const ChildPtr child = found->second;
    if (child->rank != due.rank) return;
    ++child->restarts;
    launch(child);
  }

  void escalate(const Child& offender) {
    const std::string reason = fmt::format(
        "more than {} restarts in {} s, the last of {}", spec_->intensity.restarts,
        std::chrono::duration<double>(spec_->intensity.period).count(), offender.spec.name);
    publish({Event::escalate, place_.path.empty() ? "root" : place_.path, reason, place_.restarts});
    shut_down(shutdown_reason("reached max restart intensity"));
  }

  // Stopping

  void shut_down(const caf::error& reason) {
    if (phase_ == Phase::stopping) return;
    phase_ = Phase::stopping;
    exit_reason_ = reason;
    if (spec_->dynamic) {
      for (const auto& [id, child] : alive_) stop(*child);
    }
    continue_stopping();
  }

  void continue_stopping() {
    if (phase_ != Phase::stopping) return;
    if (alive_.empty()) {
      self_.quit(exit_reason_);
    } else if (!spec_->dynamic) {
      const auto by_rank = [](const auto& a, const auto& b) {
        return a.second->rank < b.second->rank;
      };
      stop(*std::max_element(alive_.begin(), alive_.end(), by_rank)->second);
    }
  }

  void stop(Child& child) {
    if (child.state == Child::State::stopping) return;
    set_state(child, Child::State::stopping);
    if (!child.actor) return;
    const Duration limit = child.spec.supervisor ? kNoTimeout : child.spec.shutdown;
    if (limit == kBrutalKill) {
      self_.send_exit(child.actor, caf::exit_reason::kill);
      return;
    }
    self_.send_exit(child.actor, shutdown_reason());
    if (limit != kNoTimeout) self_.delayed_send(&self_, limit, KillDue{child.actor.id()});
  }

  void on_kill_due(KillDue due) {
    if (const auto child = alive_.find(due.id); child != alive_.end()) {
      self_.send_exit(child->second->actor, caf::exit_reason::kill);
    }
  }

  /// Frees the child's name. The child stays in `alive_` until its actor has ended.
  void forget(const Child& child) {
    place_.child_table->erase(child.spec.name);
    children_.erase(child.spec.name);
  }

  // Requests

  void on_update(Update& update) {
    if (!spec_->dynamic) throw std::logic_error("a static supervisor takes no updates");
    if (phase_ == Phase::stopping) return;
    if (update.stop_all_others) {
      boost::unordered_flat_set<std::string> kept;
      for (const ChildSpec& spec : update.start) kept.insert(spec.name);
      for (const auto& [name, child] : children_) {
        if (!kept.contains(name)) update.stop.push_back(name);
      }
    }
    for (const std::string& name : update.stop) {
      const auto found = children_.find(name);
      if (found == children_.end()) continue;
      const ChildPtr child = found->second;
      stop(*child);
      forget(*child);
    }
    std::vector<caf::actor> actors;
    actors.reserve(update.start.size());
    for (ChildSpec& spec : update.start) {
      const uint64_t new_rank = next_rank_;
      const ChildPtr child = adopt(std::move(spec));
      if (child->state != Child::State::running) child->hold(update.completion);
      if (child->rank == new_rank) launch(child);
      if (phase_ == Phase::stopping) return;
      actors.push_back(child->actor);
    }
    if (update.reply) update.reply(self_, std::move(actors));
    continue_starting();
  }

  void on_crash_child(CrashChild& crash) {
    const auto found = children_.find(crash.name);
    if (found == children_.end()) return;
    Child& child = *found->second;
    child.hold(std::move(crash.completion));
    if (child.actor) self_.send(child.actor, Crash{});
  }

  // Bookkeeping

  ChildContext parent() { return {self_, siblings_}; }

  void set_state(Child& child, Child::State state) {
    starting_ +=
        (state == Child::State::starting ? 1 : 0) - (child.state == Child::State::starting ? 1 : 0);
    child.state = state;
  }

  std::string path_of(const Child& child) const {
    return place_.path.empty() ? child.spec.name : place_.path + '/' + child.spec.name;
  }

  void report(Event event, const Child& child, const std::string& reason) const {
    if (!child.spec.routine || (event != Event::start && event != Event::stop)) {
      publish({event, path_of(child), reason, child.restarts});
    } else if (spdlog::should_log(spdlog::level::debug)) {
      spdlog::debug("{}", to_string({event, path_of(child), reason, child.restarts}));
    }
  }

  void publish(const Report& report) const {
    const bool alarming = report.event == Event::crash || report.event == Event::escalate;
    const bool ordinary = report.event == Event::start || report.event == Event::stop;
    spdlog::log(alarming   ? spdlog::level::err
                : ordinary ? spdlog::level::info
                           : spdlog::level::warn,
                "{}", to_string(report));
    if (*place_.listener) (*place_.listener)(report);
  }

  Self& self_;
  std::shared_ptr<const SupervisorSpec> spec_;
  TreePosition place_;
  std::shared_ptr<const ChildTable> siblings_;
  Phase phase_ = Phase::starting;
  bool asked_to_start_ = false;
  caf::actor parent_;
  caf::error exit_reason_;
  boost::unordered_flat_map<std::string, ChildPtr> children_;
  boost::unordered_flat_map<caf::actor_id, ChildPtr> alive_;
  std::deque<ChildPtr> unstarted_;
  int starting_ = 0;  ///< How many children have yet to confirm their start.
  uint64_t next_rank_ = 0;
  RestartWindow window_;
};

}  // namespace

Root start_root(caf::actor_system& system, SupervisorSpec spec, Listener listener,
                Completion started) {
  const auto child_table = std::make_shared<ChildTable>();
  const caf::actor root = spawn<Supervisor>(
      system, std::make_shared<const SupervisorSpec>(std::move(spec)),
      TreePosition{"", 0, child_table, std::make_shared<const Listener>(std::move(listener))});
  caf::anon_send(root, Start{std::move(started)});
  return {root, child_table};
}

}  // namespace lifed::otp
