#pragma once

#include "life/base/refusal.hpp"
#include "store/store.hpp"

namespace lifed::store {

/// How to rebuild a moment: start from a checkpoint, step to each entry's generation and apply the
/// entry, and then step to the goal. The last entry may hold revisions past the goal.
struct Route {
  Snapshot start;
  std::vector<Entry> entries;
  Moment goal;
  std::optional<Refusal> damage;  ///< Why a later checkpoint was passed over.
};

/// Reads one universe's history from the store.
///
/// Life is deterministic, so the store keeps only the edits (the *journal*), occasional copies of
/// the cells (*checkpoints*), and how far the universe has got (the *head*). Each edit begins a new
/// revision:
///
///      revision     0    |         1         |       2      |     3
///      generation   0    | 0 ........... 900 | 900 ... 2000 | 0 ..... 350
///      journal          soup                sow            load
///      checkpoints  C              C                 C        L          ^ head
///                                  |---------+--->
///                                  a route to a moment of revision 2
///
/// Any moment is rebuilt from the last intact checkpoint before it, by stepping and applying the
/// entries in between. A `load` is the exception: its cells are not in the journal but in a
/// *loaded* checkpoint (L), so no route can cross it. A `load` also sets the generation, so the
/// same generation may occur in several revisions.
///
/// This object has a connection of its own, and sees the store as it was at its first read.
/// SQLite's write-ahead log cannot shrink meanwhile, so do not keep the object long.
class History {
 public:
  History(const std::filesystem::path& file, const std::string& vfs, Id universe);

  Head head();
  /// The earliest moment that can still be rebuilt, which is that of the oldest checkpoint.
  Moment start();
  /// The head's moment or, if the head is damaged, the moment just after the last edit.
  Moment last_known();
  /// The last `most` journal entries, oldest first and without their effects.
  std::vector<Entry> recent(size_t most);

  /// Finds the latest moment that matches `when`, or throws a `range` refusal if there is none.
  /// `now` is the universe's present moment, which may be ahead of the stored head.
  Moment find(const When& when, const Moment& now);
  /// Loads the last usable checkpoint at or before `goal`, with the entries that follow it. A
  /// damaged checkpoint is passed over for an earlier one, unless it holds the cells of a `load`.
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
