#include "actors/persistence/stored_universe.hpp"

#include "actors/persistence/replay.hpp"

namespace lifed {

double replay_time(const store::Entry& entry) {
  return 100e-6 + 100e-9 * static_cast<double>(entry.packed.size());
}

Journal::Append StoredUniverse::prepare(const Commit& last, const Effect& effect, Commit& next,
                                        const Budget& budget) {
  struct Write {
    store::Entry entry;
    StoreWriter::StagedPtr loaded_cells{};
    store::Head head{};
    std::optional<Refusal> refusal{};
  };
  const auto write =
      std::make_shared<Write>(store::make_entry(head_of(last).moment, effect, budget));
  next.work += replay_time(write->entry);
  if (std::holds_alternative<Load>(effect))
    write->loaded_cells = context_.writer->stage(next, true, budget);

  return [self = shared_from_this(), write](const Commit& commit, CommitWritten written) {
    write->head = head_of(commit);
    const auto append = [self, write](store::Store& store) {
      // An edit that reaches the store after a drop is refused, since `undrop` would not return it.
      if (self->dropped) {
        write->refusal = Refusal(Code::unknown, "the universe was dropped");
        return;
      }
      store.append(self->id, write->entry);
      if (write->loaded_cells) StoreWriter::seal(store, self->id, *write->loaded_cells);
      store.set_head(self->id, write->head);
    };
    self->context_.writer->write(
        true, append,
        [self, write, written = std::move(written)](const std::optional<Refusal>& failure) {
          if (const CommitPtr committed = written(failure ? failure : write->refusal))
            self->saved_serial = committed->serial;
        });
  };
}

void StoredUniverse::save_head(UniversePtr universe, CommitPtr commit, Durability durability,
                               Finished saved) {
  context_.writer->save_head(std::move(universe), std::move(commit), durability, std::move(saved));
}

void StoredUniverse::add_recovery(Commit& commit, bool is_loading) const {
  if (!commit.world.is_on_workers()) return;
  commit.world = commit.world.with_recovery(
      [context = context_, universe = (is_loading ? source : id).load(),
       moment = head_of(commit).moment] { return recompute(context, universe, moment); });
}

std::vector<HistoryEntry> StoredUniverse::history(size_t most_edits) const {
  store::History past = context_.writer->history(id);
  const store::Moment start = past.start();
  std::vector<HistoryEntry> entries{{start.revision, start.generation, "start"}};
  for (const store::Entry& entry : past.recent(most_edits))
    entries.push_back(
        {entry.before.revision + entry.revisions, entry.before.generation, entry.kind});
  return entries;
}

}  // namespace lifed
