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

/// Special values of `ChildSpec::shutdown`: kill the child without asking, or wait for as long as
/// it takes.
inline constexpr Duration kBrutalKill = Duration::zero();
inline constexpr Duration kNoTimeout = Duration::max();

/// How to start, restart and stop one child.
struct ChildSpec {
  std::string name;
  /// Spawns the child, if it is not a supervisor. An exception counts as a crash.
  std::function<caf::actor(const ChildContext&)> start{};
  /// If set, the child is a supervisor with this spec, and `start` is ignored.
  std::shared_ptr<const SupervisorSpec> supervisor{};
  Restart restart = Restart::permanent;
  /// How long the child has to stop before it is killed. A child that is a supervisor has no limit.
  Duration shutdown = std::chrono::seconds(5);
  /// Whether the child is sent `Start`, and counts as started only once it answers. A child that is
  /// a supervisor always confirms.
  bool confirms_start = false;
  /// Whether the child's ordinary starts and stops are logged only at debug level, and are kept
  /// from the listener.
  bool routine = false;
  /// Is called each time the child has started, by which time its siblings can find it.
  std::function<void(const ChildContext&, const caf::actor& child, uint64_t restarts,
                     const Completion&)>
      on_started{};
};

/// A supervisor's children, and how it treats their restarts.
struct SupervisorSpec {
  /// Returns the first children. It is called each time the supervisor starts.
  std::function<std::vector<ChildSpec>()> children{};
  /// A static supervisor starts its children one after another, fails if one of them does not
  /// start, and stops them in reverse. A dynamic one starts and stops them all at once, and takes
  /// `Update`.
  bool dynamic = false;
  Intensity intensity{};
  /// When the intensity is exceeded, an ordinary supervisor stops its children and ends, which its
  /// own supervisor sees. One that backs off counts each child's restarts separately, and only
  /// delays the restart of that child.
  bool backs_off = false;
};

/// A message that changes a dynamic supervisor's children. Starting a child that exists already
/// does nothing, and so does stopping one that does not exist.
struct Update {
  std::vector<std::string> stop{};
  std::vector<ChildSpec> start{};
  bool stop_all_others = false;  ///< Also stops every child that is not in `start`.
  /// Is called with an actor for each entry of `start`. The actor is null for a child that is
  /// waiting to be restarted.
  std::function<void(Self& supervisor, std::vector<caf::actor>)> reply{};
  /// Dropped when the new children have started.
  Completion completion{};
};

/// Tells a supervisor to crash a child. The completion is dropped when the child has restarted, or
/// when it is certain not to.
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
