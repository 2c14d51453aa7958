#pragma once

#include <chrono>

#include "life/board/effect.hpp"
#include "store/cells.hpp"
#include "universe/commit.hpp"

// What a store holds for a universe: its head, journal entries and checkpoints.

namespace lifed::store {

/// A point in a universe's history. A revision lasts from its edit to the next, through any number
/// of generations.
struct Moment {
  uint64_t revision = 0;
  Count generation;
};

/// How far a universe has got.
struct Head {
  Moment moment;
  std::optional<Run> run;
};
std::string pack(const Head& head);
Head unpack_head(std::string_view packed);

/// A row of the journal.
struct Entry {
  Moment before;
  uint64_t revisions;
  std::string kind;
  std::string packed;
};
/// The cells of a `Load` are left out: they are the checkpoint of its revision.
Entry make_entry(const Moment& before, const Effect& effect, const Budget& budget);
/// Refuses an entry that is damaged, or that is a `Load`.
Effect unpack_effect(const Entry& entry, const Budget& budget);

/// All that a checkpoint holds.
struct Snapshot {
  World world;
  std::string engine;
  uint64_t revision = 0;
  std::shared_ptr<const Notes> notes;
};
/// Gives `sink` the pieces, and returns the packed header.
std::string write_snapshot(const Snapshot& snapshot, const Budget& budget, const PieceSink& sink);
Snapshot read_snapshot(std::string_view header, const std::function<std::string(int64_t)>& piece,
                       const Budget& budget, const Assemble& assemble = store::assemble);
/// Checks that each piece is there and passes its checksum, without building the board. The world
/// that it returns has only the rule and the generation.
Snapshot check_snapshot(std::string_view header, const std::function<std::string(int64_t)>& piece);

}  // namespace lifed::store
