#pragma once

#include <chrono>

#include "life/board/effect.hpp"
#include "store/cells.hpp"
#include "universe/commit.hpp"

// Encodes what a store holds for a universe: its head, journal entries and checkpoints. `History`
// shows how they fit together.

namespace lifed::store {

/// A point in a universe's history. A revision lasts from its edit to the next, through any number
/// of generations.
struct Moment {
  uint64_t revision = 0;
  Count generation;
};

/// A universe's latest stored moment, and its `run` if it is running.
struct Head {
  Moment moment;
  std::optional<Run> run;
};
std::string pack(const Head& head);
Head unpack_head(std::string_view packed);

/// A row of the journal: one edit, or one batch of edits to single cells.
struct Entry {
  Moment before;       ///< The moment at which the edit was applied.
  uint64_t revisions;  ///< How many revisions the entry adds.
  std::string kind;
  std::string packed;  ///< The compressed record that holds the effect.
};
/// Encodes an edit. The cells of a `Load` are left out, because they are stored as the checkpoint
/// of the revision that it begins.
Entry make_entry(const Moment& before, const Effect& effect, const Budget& budget);
/// Decodes an entry's edit. Throws a `storage` refusal if the entry is damaged or is a `Load`.
Effect unpack_effect(const Entry& entry, const Budget& budget);

/// All that a checkpoint holds.
struct Snapshot {
  World world;
  std::string engine;
  uint64_t revision = 0;
  std::shared_ptr<const Notes> notes;
};
/// Encodes a checkpoint: passes the pieces of its cells to `sink`, and returns its packed header.
std::string write_snapshot(const Snapshot& snapshot, const Budget& budget, const PieceSink& sink);
/// Decodes a checkpoint from its packed header. `piece` fetches a piece by its number.
Snapshot read_snapshot(std::string_view header, const std::function<std::string(int64_t)>& piece,
                       const Budget& budget, const Assemble& assemble = store::assemble);
/// Checks that each piece is there and passes its checksum, without building the board. The world
/// that it returns has only the rule and the generation.
Snapshot check_snapshot(std::string_view header, const std::function<std::string(int64_t)>& piece);

}  // namespace lifed::store
