#pragma once

#include <map>

#include "life/base/completion.hpp"
#include "universe/state.hpp"

namespace lifed {

inline const std::string kMainUniverse = "main";

/// Owns a program's universes, by name. Any thread may use it. A derived class gives each universe
/// a driver: the daemon's `Runtime` runs it in an actor, and a `LocalHost` on a plain thread.
class Host {
 public:
  virtual ~Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  SharedContext& context() const { return *context_; }
  /// Returns null if the host stores nothing.
  Storage* storage() const { return storage_; }

  /// Throws an `unknown` refusal if there is no such universe. The universe that it returns may
  /// still be loading, or may have failed to load.
  UniversePtr find(const std::string& name) const;
  /// Like `find`, but returns null if there is no such universe.
  UniversePtr try_find(const std::string& name) const;
  /// Returns all universes, sorted by name.
  std::vector<UniversePtr> universes() const;
  size_t universe_count() const;

  // Each of these either throws a refusal at once, or calls `finished` when the drivers and the
  // storage both show the change.

  UniversePtr create(const std::string& name, const World& world, std::string_view engine,
                     Finished finished = {});
  /// Makes a new universe from `source` as it was at `when`. An empty `when` means the present.
  void fork(const std::string& name, const UniversePtr& source, const When& when,
            Finished finished);
  /// The storage keeps a dropped universe for `undrop`, unless it is dropped `forever`.
  void drop(const std::string& name, bool forever, Finished finished);
  /// Brings back the universe that was last dropped as `name`, under the name `new_name`. If its
  /// records are found but cannot be loaded, it stays as a failed universe, and `finished` gets the
  /// reason.
  void undrop(const std::string& name, const std::string& new_name, Finished finished);

 protected:
  explicit Host(std::shared_ptr<SharedContext> context) : context_(std::move(context)) {}

  /// Stops the driver of the universe named `stopped`, unless the name is empty. Then starts a
  /// driver for `started`, unless that is null. The override drops `completion` when both are done.
  /// Calls come in the order of the changes, with the host's lock held.
  virtual void update_drivers(const std::string& stopped, const UniversePtr& started,
                              Completion completion) = 0;

  void set_storage(Storage* storage) { storage_ = storage; }
  const std::shared_ptr<SharedContext>& shared_context() const { return context_; }
  /// Adds an empty universe for the storage to load. If `replaced` is given, the new universe takes
  /// its place; the result is null if `replaced` is not in the host any more.
  UniversePtr add_to_load(const std::string& name, std::shared_ptr<Journal> journal,
                          const UniversePtr& replaced = nullptr);

 private:
  struct PendingChange;
  using Store = std::function<void(const UniversePtr&, Finished)>;

  Commit blank() const;
  UniversePtr add(const std::string& name, Commit first, std::shared_ptr<Journal> journal,
                  Completion completion);
  UniversePtr add_new(const std::string& name, Commit first, const UniverseState* source,
                      Finished finished, const Store& store);
  void remove(const UniversePtr& universe, const Refusal& why, Completion completion);

  std::shared_ptr<SharedContext> context_;
  Storage* storage_ = nullptr;
  /// Guards `universes_`, and keeps the calls to `update_drivers` in order.
  mutable std::mutex mutex_;
  std::map<std::string, UniversePtr> universes_;
};

}  // namespace lifed
