#pragma once

#include <map>

#include "life/base/completion.hpp"
#include "universe/state.hpp"

namespace lifed {

inline const std::string kMainUniverse = "main";

/// A program's universes, by name. Any thread may use it. A derived class gives each universe a
/// driver: the daemon's `Runtime` in an actor, and a `LocalHost` on a plain thread.
class Host {
 public:
  virtual ~Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  const SharedContext& context() const { return *context_; }
  /// Null if nothing is stored.
  Storage* storage() const { return storage_; }

  /// Throws an `unknown` refusal if there is no such universe. It may be loading, or have failed to
  /// load.
  UniversePtr find(const std::string& name) const;
  /// The same, but null if there is none.
  UniversePtr try_find(const std::string& name) const;
  /// In order of name.
  std::vector<UniversePtr> universes() const;
  size_t universe_count() const;

  // Each of these either throws a refusal at once, or calls `finished` when the drivers and the
  // storage both show the change.

  UniversePtr create(const std::string& name, const World& world, std::string_view engine,
                     Finished finished = {});
  /// With an empty `when`, it copies the present.
  void fork(const std::string& name, const UniversePtr& source, const When& when,
            Finished finished);
  /// The storage keeps a dropped universe for `undrop`, unless it is dropped `forever`.
  void drop(const std::string& name, bool forever, Finished finished);
  /// Brings back the universe that was last dropped as `name`, and calls it `new_name`. If it then
  /// cannot be loaded, it stays as a failed universe, and `finished` gets the reason.
  void undrop(const std::string& name, const std::string& new_name, Finished finished);

 protected:
  explicit Host(std::shared_ptr<SharedContext> context) : context_(std::move(context)) {}

  /// Stops the driver of the universe `stopped`, unless that is empty, and then starts one for
  /// `started`, unless that is null. `completion` is to be dropped when that is done. Calls come in
  /// the order of the changes, with the host's lock held.
  virtual void update_drivers(const std::string& stopped, const UniversePtr& started,
                              Completion completion) = 0;

  void set_storage(Storage* storage) { storage_ = storage; }
  const std::shared_ptr<SharedContext>& shared_context() const { return context_; }
  /// Adds an empty universe for the storage to load. It takes the place of `replaced`, if that is
  /// given; the result is then null if `replaced` has gone meanwhile.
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
  mutable std::mutex mutex_;  ///< Guards `universes_`, and keeps `update_drivers` in order.
  std::map<std::string, UniversePtr> universes_;
};

}  // namespace lifed
