#include "actors/persistence/checkpointer.hpp"

#include <spdlog/spdlog.h>

#include <boost/asio/post.hpp>

#include "actors/persistence/replay.hpp"
#include "life/base/stopwatch.hpp"

namespace lifed {
namespace {

/// Checkpoints take at most about an eighth of one thread's time.
constexpr double kWorkForEachCost = 8;
/// At shutdown, the seconds of work that are not worth a checkpoint.
constexpr double kQuickReplay = 0.1;

}  // namespace

void Curator::load(UniverseState& universe_state, Occasion occasion) {
  reading().spend(0);
  store::Head head;
  store::Route route = [&] {
    store::History history = store_writer_->history(universe_state.filing.id);
    head = history.head();
    return history.route(head.moment, building(universe_state),
                         assembler_for(universe_state.context()));
  }();
  if (route.damage) {
    spdlog::warn("{} is replayed from an earlier checkpoint: {}", universe_state.name(),
                 route.damage->what());
    universe_state.filing.checkpointed = -std::numeric_limits<double>::infinity();
  }
  replay(std::move(route), head.run, universe_state, stopping_);
  const size_t bytes = universe_state.last()->bytes();
  const size_t allowed = universe_state.context().all_boards();
  if (occasion == Occasion::undrop) {
    if (universe_state.filing.replays_alone && universe_state.context().board_bytes > allowed)
      refuse_for_memory(allowed);
  } else if (recovered_bytes_.fetch_add(bytes) + bytes > allowed &&
             universe_state.filing.replays_alone) {
    recovered_bytes_ -= bytes;
    refuse_for_memory(allowed);
  }
  spdlog::info("{} is back at revision {}, generation {}{}", universe_state.name(),
               head.moment.revision, head.moment.generation.str(), head.run ? ", running" : "");
}

void Curator::recover(const UniversePtr& universe_state, Occasion occasion) {
  post(loaders_, [this, universe_state, occasion] {
    auto failure = refusal_of([&] { load(*universe_state, occasion); });
    if (failure && failure->code() == Code::limit) {
      // On its way it may have been larger than there is room for beside the others now.
      const std::scoped_lock lock(replaying_alone_);
      universe_state->filing.replays_alone = true;
      failure = refusal_of([&] { load(*universe_state, occasion); });
      universe_state->filing.replays_alone = false;
    }
    store_writer_->write(false,
                         [id = universe_state->filing.id, failed = failure.has_value()](
                             store::Store& store) { store.spare(id, failed); },
                         {});
    if (!failure) return universe_state->open({});
    // A worker was lost meanwhile.
    if (failure->code() == Code::restarted && !*stopping_ && !universe_state->last()->ended)
      return recover(universe_state, occasion);
    const Refusal why(failure->code(), fmt::format("{} could not be loaded: {}",
                                                   universe_state->name(), failure->what()));
    if (!universe_state->last()->ended) spdlog::error("{}", why.what());
    universe_state->open(why);
  });
}

void Curator::file(const UniversePtr& universe_state, StoreWriter::Written filed) {
  if (universe_state->last()->world.population() == 0) return add(universe_state, filed);
  post(writers_, [this, universe_state, filed = std::move(filed)] { add(universe_state, filed); });
}

void Curator::file_past(const UniversePtr& universe_state, const UniversePtr& source,
                        store::When when, StoreWriter::Written filed) {
  std::optional<store::Moment> now;
  if (!source->failure()) now = head_of(*source->last()).moment;
  post(loaders_, [=, this, id = source->filing.id, when = std::move(when),
                  filed = std::move(filed)] {
    const auto find_route = [&] {
      store::History history = store_writer_->history(id);
      return history.route(history.find(when, now ? *now : history.last_known()),
                           building(*universe_state), assembler_for(universe_state->context()));
    };
    const auto failure = refusal_of([&] { replay(find_route(), {}, *universe_state, stopping_); });
    failure ? filed(failure) : add(universe_state, filed);
  });
}

void Curator::add(const UniversePtr& universe_state, const StoreWriter::Written& filed) {
  const CommitPtr commit = universe_state->last();
  StoreWriter::StagedPtr staged;
  if (auto failure = refusal_of([&] { staged = store_writer_->stage(*commit, true, reading()); }))
    return filed(std::move(failure));
  if (commit->ended) return filed(universe_state->why_interrupted());
  universe_state->filing.checkpointed = commit->work;
  const auto work = [universe_state, staged, head = head_of(*commit)](store::Store& store) {
    if (universe_state->filing.removed) return;
    store.add(universe_state->filing.id, universe_state->name(), head);
    StoreWriter::seal(store, universe_state->filing.id, *staged);
  };
  store_writer_->write(true, work, filed);
}

void Curator::upkeep(const std::vector<UniversePtr>& universe_states) {
  store_writer_->measure();
  if (store_writer_->failure()) return store_writer_->probe();
  const size_t bytes = store_writer_->bytes();
  if (bytes > store_writer_->options().history_bytes && trimmed_at_.exchange(bytes) != bytes)
    store_writer_->write(false, [](store::Store& store) { store.trim(); }, {});
  for (const UniversePtr& universe_state : universe_states) {
    const CommitPtr last = universe_state->last();
    if (!universe_state->is_stored() || last->ended) continue;
    UniverseState::Filing& filing = universe_state->filing;
    if (last->serial != filing.noted)
      store_writer_->note(universe_state, last, StoreWriter::Durability::grouped, {});
    const double due =
        std::max(store_writer_->options().checkpoint_work, kWorkForEachCost * filing.cost);
    if (last->work - filing.checkpointed < due || filing.checkpointing.exchange(true)) continue;
    post(writers_, [this, universe_state] {
      checkpoint(universe_state, universe_state->last(), reading());
      universe_state->filing.checkpointing = false;
    });
  }
}

/// One that fails is tried again when the next would have been due.
void Curator::checkpoint(const UniversePtr& universe_state, CommitPtr commit,
                         const Budget& budget) {
  if (commit->ended) return;
  const Stopwatch watch;
  universe_state->filing.checkpointed = commit->work;
  const auto failure = refusal_of([&] {
    const StoreWriter::StagedPtr staged = store_writer_->stage(*commit, false, budget);
    store_writer_->note(universe_state, std::move(commit), StoreWriter::Durability::grouped, {});
    store_writer_->write_and_wait(true, [&](store::Store& store) {
      StoreWriter::seal(store, universe_state->filing.id, *staged);
      store.thin(universe_state->filing.id);
    });
  });
  universe_state->filing.cost = watch.seconds();
  if (!failure) {
    spdlog::debug("a checkpoint of {} took {:.3f} s", universe_state->name(), watch.seconds());
  } else if (failure->code() == Code::restarted) {
    universe_state->filing.checkpointed = 0;
  } else {
    spdlog::warn("a checkpoint of {} has failed: {}", universe_state->name(), failure->what());
  }
}

void Curator::stop() {
  *stopping_ = true;
  loaders_.join();
  writers_.join();
}

void Curator::put_away(const UniversePtr& universe_state, const CommitPtr& last) {
  if (last->work - universe_state->filing.checkpointed >
      std::max<double>(kQuickReplay, universe_state->filing.cost))
    checkpoint(universe_state, last, {});
}

}  // namespace lifed
