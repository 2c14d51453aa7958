#pragma once

#include <set>

#include "life/base/limits.hpp"
#include "store/database.hpp"
#include "store/folder.hpp"
#include "store/records.hpp"

namespace lifed::store {

using Id = int64_t;

struct Options {
  std::filesystem::path folder;
  /// The disk space for dropped universes, and for all but the two newest checkpoints of others.
  size_t history_bytes = limits::kHistoryBytes;
  /// The seconds of stepping and editing after which a checkpoint is due.
  double checkpoint_work = 2;
  std::string vfs{};  ///< SQLite's file layer, which tests replace.
};

/// A checkpoint whose pieces are all in the store. It counts only once it is sealed.
struct Checkpoint {
  Id id;
  Moment moment;
  bool loaded;  ///< Its cells came from outside, so that nothing else could give them again.
  size_t bytes;
  std::string header;
};

/// Writes universes to a data folder. For one thread at a time; a failure is a `storage` refusal.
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

  /// Repairs the store first, if any of its pages is damaged.
  explicit Store(const Options& options);

  /// Where the damaged file is kept, if the store had to be repaired.
  const std::optional<std::filesystem::path>& damaged_file() const { return damaged_file_; }

  const std::filesystem::path& file() const { return folder_.file(); }
  /// The smallest first.
  std::vector<Universe> universes();
  /// Above that of every universe and every checkpoint.
  Id unused_id();
  size_t bytes_in_use();

  /// Does all of `work` or none of it. It then survives this process, and if `sync` a power cut.
  void transact(bool sync, const std::function<void()>& work);

  // Within a transaction. What is for a universe that has been dropped does nothing.

  void add(Id universe, const std::string& name, const Head& head);
  /// Frees the universe's name, and keeps its records as history. Returns false if there is no room
  /// for them, so that they are gone.
  bool drop(Id universe);
  /// Deletes the universe and its records at once.
  void remove(Id universe);
  /// Brings back the universe that was last dropped as `name`, and calls it `new_name`.
  std::optional<Id> undrop(const std::string& name, const std::string& new_name);
  /// The latest to be dropped come first.
  std::vector<Dropped> dropped(size_t most);
  /// Never goes back to an earlier revision.
  void set_head(Id universe, const Head& head);
  void append(Id universe, const Entry& entry);
  void add_piece(Id checkpoint, int64_t number, std::string_view piece);
  void seal(Id universe, const Checkpoint& checkpoint);
  /// Removes a checkpoint's pieces, unless it has been sealed.
  void discard(Id checkpoint);
  /// Spaces a universe's checkpoints out, and trims.
  void thin(Id universe);
  /// Deletes the oldest history while there is too much.
  void trim();
  /// While a universe is spared, `trim` leaves its history whole.
  void spare(Id universe, bool spared);
  /// Writes something, to see whether that works.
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
