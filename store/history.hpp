#pragma once

#include "life/base/refusal.hpp"
#include "store/store.hpp"

namespace lifed::store {

/// How to get to a moment: from a checkpoint, step to each entry's generation and apply it, and
/// then step to the goal. The last entry may hold revisions past the goal.
struct Route {
  Snapshot start;
  std::vector<Entry> entries;
  Moment goal;
  std::optional<Refusal> damage;  ///< Why a later checkpoint was passed over.
};

/// One universe's records as they were when this was made, read through a connection of its own.
/// The store's log cannot shrink meanwhile, so it is not to be kept long.
class History {
 public:
  History(const std::filesystem::path& file, const std::string& vfs, Id universe);

  Head head();
  Moment start();
  /// The head's moment or, if that is damaged, that of the last edit.
  Moment last_known();
  /// The last entries, oldest first and without their effects.
  std::vector<Entry> recent(size_t most);

  /// Throws a `range` refusal if history has no such moment. `now` may be ahead of the head.
  Moment find(const When& when, const Moment& now);
  Route route(const Moment& goal, const Budget& budget, const Assemble& assemble);
  /// Throws a `storage` refusal unless the records that lead to the head are all there and intact.
  void check_loadable();

 private:
  using ReadSnapshot = std::function<Snapshot(std::string_view header,
                                              const std::function<std::string(int64_t)>& piece)>;

  Route route(const Moment& goal, const ReadSnapshot& read);
  std::vector<Entry> entries(uint64_t first, uint64_t last);
  Count generation_after(const Entry& entry);

  Database database_;
  Id universe_;
};

}  // namespace lifed::store
