#include "actors/persistence/checkpointer.hpp"

#include <spdlog/spdlog.h>

#include <boost/asio/post.hpp>

#include "life/base/stopwatch.hpp"

namespace lifed {
namespace {

/// A checkpoint waits for this many times as much work as the last one took to write. So a
/// universe's checkpoints take at most about an eighth of one thread's time.
constexpr double kWorkForEachCost = 8;
/// At shutdown, a universe that replays in fewer seconds than this gets no checkpoint.
constexpr double kQuickReplay = 0.1;

}  // namespace

void Checkpointer::add(const UniversePtr& universe, Finished stored) {
  if (universe->last()->world.population() == 0) return add_here(universe, stored);
  post(threads_, [this, universe, stored = std::move(stored)] { add_here(universe, stored); });
}

void Checkpointer::add_here(const UniversePtr& universe, const Finished& finished) {
  const CommitPtr commit = universe->last();
  StoreWriter::StagedPtr staged;
  if (auto failure = refusal_of([&] { staged = writer_->stage(*commit, true, budget_); }))
    return finished(std::move(failure));
  if (commit->ended) return finished(universe->why_interrupted());
  stored(*universe).checkpointed_work = commit->work;
  const auto work = [universe, staged, head = head_of(*commit)](store::Store& store) {
    if (stored(*universe).dropped) return;
    store.add(stored(*universe).id, universe->name(), head);
    StoreWriter::seal(store, stored(*universe).id, *staged);
  };
  writer_->write(true, work, finished);
}

void Checkpointer::upkeep(const std::vector<UniversePtr>& universes) {
  writer_->measure();
  if (writer_->failure()) return writer_->probe();
  const size_t bytes = writer_->bytes();
  if (bytes > writer_->options().history_bytes && trimmed_at_.exchange(bytes) != bytes)
    writer_->write(false, [](store::Store& store) { store.trim(); }, {});
  for (const UniversePtr& universe : universes) {
    const CommitPtr last = universe->last();
    if (!universe->is_stored() || last->ended) continue;
    StoredUniverse& record = stored(*universe);
    if (last->serial != record.saved_serial)
      writer_->save_head(universe, last, Durability::grouped, {});
    const double due =
        std::max(writer_->options().checkpoint_work, kWorkForEachCost * record.checkpoint_seconds);
    if (last->work - record.checkpointed_work < due || record.checkpoint_under_way.exchange(true))
      continue;
    post(threads_, [this, universe] {
      const JobPtr job =
          universe->context().jobs.add({"checkpoint", universe->name(), Stop::never});
      write(universe, universe->last(), budget_);
      stored(*universe).checkpoint_under_way = false;
    });
  }
}

/// Writes one checkpoint. If it fails, it is tried again when the next would have been due.
void Checkpointer::write(const UniversePtr& universe, CommitPtr commit, const Budget& budget) {
  if (commit->ended) return;
  const Stopwatch watch;
  stored(*universe).checkpointed_work = commit->work;
  const auto failure = refusal_of([&] {
    const StoreWriter::StagedPtr staged = writer_->stage(*commit, false, budget);
    writer_->save_head(universe, std::move(commit), Durability::grouped, {});
    writer_->write_and_wait(true, [&](store::Store& store) {
      StoreWriter::seal(store, stored(*universe).id, *staged);
      store.thin(stored(*universe).id);
    });
  });
  stored(*universe).checkpoint_seconds = watch.seconds();
  if (!failure) {
    spdlog::debug("a checkpoint of {} took {:.3f} s", universe->name(), watch.seconds());
  } else if (failure->code() == Code::restarted) {
    stored(*universe).checkpointed_work = 0;
  } else {
    spdlog::warn("a checkpoint of {} has failed: {}", universe->name(), failure->what());
  }
}

void Checkpointer::write_last(const UniversePtr& universe, const CommitPtr& last) {
  if (last->work - stored(*universe).checkpointed_work >
      std::max<double>(kQuickReplay, stored(*universe).checkpoint_seconds))
    write(universe, last, {});
}

}  // namespace lifed
