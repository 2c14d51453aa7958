#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "supervisor/actor.hpp"
#include "supervisor/child_table.hpp"
#include "supervisor/report.hpp"

// A `one_for_one` supervisor, after Erlang/OTP's: a child that ends is restarted alone.

namespace lifed::otp {

struct SupervisorSpec;

/// What a supervisor hands to the functions in a child's specification.
struct ChildContext {
  Self& supervisor;
  const std::shared_ptr<const ChildTable>& siblings;
};

/// A child's `shutdown`: kill it without asking, or wait for as long as it takes.
inline constexpr Duration kBrutalKill = Duration::zero();
inline constexpr Duration kNoTimeout = Duration::max();

struct ChildSpec {
  std::string name;
  /// Spawns a worker. Throwing counts as a crash.
  std::function<caf::actor(const ChildContext&)> start{};
  /// In place of `start`: the child is itself a supervisor.
  std::shared_ptr<const SupervisorSpec> supervisor{};
  Restart restart = Restart::permanent;
  /// How long it has to stop before it is killed. A supervisor has no limit.
  Duration shutdown = std::chrono::seconds(5);
  /// It is sent `Start`, and has started once it answers. A supervisor always does.
  bool confirms_start = false;
  /// Its ordinary starts and stops are logged at debug level only.
  bool routine = false;
  /// Called each time it has started, when its siblings can already find it.
  std::function<void(const ChildContext&, const caf::actor& child, uint64_t restarts,
                     const Completion&)>
      on_started{};
};

struct SupervisorSpec {
  /// The children to begin with; asked for each time the supervisor starts.
  std::function<std::vector<ChildSpec>()> children{};
  /// A static supervisor starts its children one after another, fails if one of them does not
  /// start, and stops them in reverse. A dynamic one starts and stops them all at once, and takes
  /// `Update`.
  bool dynamic = false;
  Intensity intensity{};
  /// Past the intensity, a supervisor stops its children and ends, which escalates to its own. One
  /// that backs off counts each child's restarts apart instead, and only delays that child.
  bool backs_off = false;
};

/// Changes a dynamic supervisor's children. Starting one that is there already does nothing, as
/// does stopping one that is not.
struct Update {
  std::vector<std::string> stop{};
  std::vector<ChildSpec> start{};
  bool stop_all_others = false;
  /// Gets an actor for each of `start`; null for one that is waiting to be restarted.
  std::function<void(Self& supervisor, std::vector<caf::actor>)> reply{};
  /// Dropped when the new children have started.
  Completion completion{};
};

/// Tells a supervisor to crash a child. The receipt is dropped when the child is back, or is not
/// coming back.
struct CrashChild {
  std::string name;
  Completion completion;
};

/// The supervisor at the top of a tree.
struct Root {
  caf::actor actor;
  std::shared_ptr<const ChildTable> child_table;
};

/// Starts a tree; `started` is dropped when all of it has started, or has failed to. Events go to
/// spdlog, and all but routine ones to `listener`. An exit message stops the tree in order.
Root start_root(caf::actor_system& system, SupervisorSpec spec, Listener listener,
                Completion started);

}  // namespace lifed::otp

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::otp::Update)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(lifed::otp::CrashChild)
