#pragma once

#include <set>

#include "life/limits.hpp"
#include "store/database.hpp"
#include "store/folder.hpp"
#include "store/records.hpp"

namespace lifed::store {

using Id = int64_t;

struct Options {
  std::filesystem::path folder;
  /// The disk space for all but each universe's two newest checkpoints.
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

  explicit Store(const Options& options);

  const std::filesystem::path& file() const { return folder_.file(); }
  /// The smallest first.
  std::vector<Universe> universes();
  /// Above that of every universe and every checkpoint.
  Id unused_id();
  size_t bytes_in_use();

  /// Does all of `work` or none of it. It then survives this process, and if `sync` a power cut.
  void transact(bool sync, const std::function<void()>& work);

  // Within a transaction. What is for a universe that has been removed does nothing.

  void add(Id universe, const std::string& name, const Head& head);
  void remove(Id universe);
  /// Never goes back to an earlier revision.
  void set_head(Id universe, const Head& head);
  void append(Id universe, const Entry& entry);
  void add_piece(Id checkpoint, int64_t number, std::string_view piece);
  void seal(Id universe, const Checkpoint& checkpoint);
  /// Removes a checkpoint's pieces, unless it has been sealed.
  void discard(Id checkpoint);
  /// Spaces a universe's checkpoints out, and trims.
  void thin(Id universe);
  /// Drops the oldest history while there is too much.
  void trim();
  /// While a universe is spared, `trim` leaves its history whole.
  void spare(Id universe, bool spared);
  /// Writes something, to see whether that works.
  void touch();

 private:
  bool has(Id universe);
  void remove_checkpoint(Id checkpoint);
  bool drop_oldest();

  Folder folder_;
  Database database_;
  size_t history_bytes_;
  std::set<Id> spared_;
  bool syncing_ = true;
};

}  // namespace lifed::store
