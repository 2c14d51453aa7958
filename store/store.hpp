#pragma once

#include <set>

#include "life/base/limits.hpp"
#include "store/database.hpp"
#include "store/folder.hpp"
#include "store/records.hpp"

namespace lifed::store {

/// Identifies a universe or a checkpoint.
using Id = int64_t;

struct Options {
  std::filesystem::path folder;
  /// The disk space for history: dropped universes, and all but the two newest checkpoints of each
  /// other universe.
  size_t history_bytes = limits::kHistoryBytes;
  /// The seconds of stepping and editing after which a checkpoint is due.
  double checkpoint_work = 2;
  std::string vfs{};  ///< SQLite's file layer, which tests replace.
};

/// A checkpoint whose pieces are all in the store. Readers see it only after `Store::seal`.
struct Checkpoint {
  Id id;
  Moment moment;
  bool loaded;  ///< It holds the cells of a `load`, which no replay could give again.
  size_t bytes;
  std::string header;
};

/// Writes universes to the SQLite file in a data folder; `History` reads them back. It is for one
/// thread at a time. A failed operation throws a `storage` refusal.
class Store {
 public:
  struct Universe {
    Id id;
    std::string name;
  };

  /// A dropped universe that can still be brought back.
  struct Dropped {
    std::string name;
    int64_t revision;
    int64_t bytes;
  };

  /// Locks the folder and opens its store, repairing it first if any page is damaged.
  explicit Store(const Options& options);

  /// Where the damaged file is kept, if the store had to be repaired.
  const std::optional<std::filesystem::path>& damaged_file() const { return damaged_file_; }

  const std::filesystem::path& file() const { return folder_.file(); }
  /// The universes that have not been dropped, smallest first.
  std::vector<Universe> universes();
  /// An id above that of every universe and every checkpoint.
  Id unused_id();
  size_t bytes_in_use();

  /// Runs `work` as one transaction. Once this returns, the changes survive a crash of the process
  /// and, if `sync` is set, a power cut.
  void transact(bool sync, const std::function<void()>& work);

  // Call the functions below within `transact`. A write for a dropped universe does nothing.

  void add(Id universe, const std::string& name, const Head& head);
  /// Frees the universe's name, and keeps its records as history. Returns false if there was no
  /// room for the records, so that they have been deleted.
  bool drop(Id universe);
  /// Deletes the universe and its records at once.
  void remove(Id universe);
  /// Brings back the universe that was last dropped as `name`, and calls it `new_name`.
  std::optional<Id> undrop(const std::string& name, const std::string& new_name);
  /// Lists up to `most` dropped universes, the latest to be dropped first.
  std::vector<Dropped> dropped(size_t most);
  /// Replaces the universe's head, unless the stored head has a later revision.
  void set_head(Id universe, const Head& head);
  void append(Id universe, const Entry& entry);
  void add_piece(Id checkpoint, int64_t number, std::string_view piece);
  /// Makes a checkpoint, whose pieces have all been added, part of the universe's history.
  void seal(Id universe, const Checkpoint& checkpoint);
  /// Removes a checkpoint's pieces, unless it has been sealed.
  void discard(Id checkpoint);
  /// Deletes some of a universe's checkpoints so that older ones lie further apart, and calls
  /// `trim`.
  void thin(Id universe);
  /// Deletes the oldest history until it fits in `Options::history_bytes`.
  void trim();
  /// Sets whether a universe is spared. `trim` deletes none of a spared universe's history, unless
  /// the universe is dropped.
  void spare(Id universe, bool spared);
  /// Makes a harmless write, to test whether the disk accepts writes.
  void touch();

 private:
  bool has(Id universe);
  void remove_checkpoint(Id checkpoint);
  void remove_records(Id universe);
  bool remove_oldest_history();

  Folder folder_;
  std::optional<std::filesystem::path> damaged_file_;
  Database database_;
  size_t history_bytes_;
  std::set<Id> spared_;
  bool syncing_ = true;
  bool has_all_tables_ = false;
};

}  // namespace lifed::store
