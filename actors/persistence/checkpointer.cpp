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

void Curator::load(Ledger& ledger, Occasion occasion) {
  reading().spend(0);
  store::Head head;
  store::Route route = [&] {
    store::History history = archive_->history(ledger.filing.id);
    head = history.head();
    return history.route(head.moment, building(ledger), assembler_for(ledger.commons()));
  }();
  if (route.damage) {
    spdlog::warn("{} is replayed from an earlier checkpoint: {}", ledger.name(),
                 route.damage->what());
    ledger.filing.checkpointed = -std::numeric_limits<double>::infinity();
  }
  replay(std::move(route), head.run, ledger, stopping_);
  const size_t bytes = ledger.last()->bytes();
  const size_t allowed = ledger.commons().all_boards();
  if (occasion == Occasion::undrop) {
    if (ledger.filing.replays_alone && ledger.commons().board_bytes > allowed)
      refuse_for_memory(allowed);
  } else if (recovered_bytes_.fetch_add(bytes) + bytes > allowed && ledger.filing.replays_alone) {
    recovered_bytes_ -= bytes;
    refuse_for_memory(allowed);
  }
  spdlog::info("{} is back at revision {}, generation {}{}", ledger.name(), head.moment.revision,
               head.moment.generation.str(), head.run ? ", running" : "");
}

void Curator::recover(const LedgerPtr& ledger, Occasion occasion) {
  post(loaders_, [this, ledger, occasion] {
    auto failure = refusal_of([&] { load(*ledger, occasion); });
    if (failure && failure->code() == Code::limit) {
      // On its way it may have been larger than there is room for beside the others now.
      const std::scoped_lock lock(replaying_alone_);
      ledger->filing.replays_alone = true;
      failure = refusal_of([&] { load(*ledger, occasion); });
      ledger->filing.replays_alone = false;
    }
    archive_->write(false,
                    [id = ledger->filing.id, failed = failure.has_value()](store::Store& store) {
                      store.spare(id, failed);
                    },
                    {});
    if (!failure) return ledger->open({});
    // A worker was lost meanwhile.
    if (failure->code() == Code::restarted && !*stopping_ && !ledger->last()->ended)
      return recover(ledger, occasion);
    const Refusal why(failure->code(),
                      fmt::format("{} could not be loaded: {}", ledger->name(), failure->what()));
    if (!ledger->last()->ended) spdlog::error("{}", why.what());
    ledger->open(why);
  });
}

void Curator::file(const LedgerPtr& ledger, Archive::Written filed) {
  if (ledger->last()->world.population() == 0) return add(ledger, filed);
  post(writers_, [this, ledger, filed = std::move(filed)] { add(ledger, filed); });
}

void Curator::file_past(const LedgerPtr& ledger, const LedgerPtr& source, store::When when,
                        Archive::Written filed) {
  std::optional<store::Moment> now;
  if (!source->failure()) now = head_of(*source->last()).moment;
  post(loaders_,
       [=, this, id = source->filing.id, when = std::move(when), filed = std::move(filed)] {
         const auto find_route = [&] {
           store::History history = archive_->history(id);
           return history.route(history.find(when, now ? *now : history.last_known()),
                                building(*ledger), assembler_for(ledger->commons()));
         };
         const auto failure = refusal_of([&] { replay(find_route(), {}, *ledger, stopping_); });
         failure ? filed(failure) : add(ledger, filed);
       });
}

void Curator::add(const LedgerPtr& ledger, const Archive::Written& filed) {
  const CommitPtr commit = ledger->last();
  Archive::StagedPtr staged;
  if (auto failure = refusal_of([&] { staged = archive_->stage(*commit, true, reading()); }))
    return filed(std::move(failure));
  if (commit->ended) return filed(ledger->why_interrupted());
  ledger->filing.checkpointed = commit->work;
  const auto work = [ledger, staged, head = head_of(*commit)](store::Store& store) {
    if (ledger->filing.removed) return;
    store.add(ledger->filing.id, ledger->name(), head);
    Archive::seal(store, ledger->filing.id, *staged);
  };
  archive_->write(true, work, filed);
}

void Curator::upkeep(const std::vector<LedgerPtr>& ledgers) {
  archive_->measure();
  if (archive_->failure()) return archive_->probe();
  const size_t bytes = archive_->bytes();
  if (bytes > archive_->options().history_bytes && trimmed_at_.exchange(bytes) != bytes)
    archive_->write(false, [](store::Store& store) { store.trim(); }, {});
  for (const LedgerPtr& ledger : ledgers) {
    const CommitPtr last = ledger->last();
    if (!ledger->is_stored() || last->ended) continue;
    Ledger::Filing& filing = ledger->filing;
    if (last->serial != filing.noted) archive_->note(ledger, last, Archive::Manner::grouped, {});
    const double due =
        std::max(archive_->options().checkpoint_work, kWorkForEachCost * filing.cost);
    if (last->work - filing.checkpointed < due || filing.checkpointing.exchange(true)) continue;
    post(writers_, [this, ledger] {
      checkpoint(ledger, ledger->last(), reading());
      ledger->filing.checkpointing = false;
    });
  }
}

/// One that fails is tried again when the next would have been due.
void Curator::checkpoint(const LedgerPtr& ledger, CommitPtr commit, const Budget& budget) {
  if (commit->ended) return;
  const Stopwatch watch;
  ledger->filing.checkpointed = commit->work;
  const auto failure = refusal_of([&] {
    const Archive::StagedPtr staged = archive_->stage(*commit, false, budget);
    archive_->note(ledger, std::move(commit), Archive::Manner::grouped, {});
    archive_->write_and_wait(true, [&](store::Store& store) {
      Archive::seal(store, ledger->filing.id, *staged);
      store.thin(ledger->filing.id);
    });
  });
  ledger->filing.cost = watch.seconds();
  if (!failure) {
    spdlog::debug("a checkpoint of {} took {:.3f} s", ledger->name(), watch.seconds());
  } else if (failure->code() == Code::restarted) {
    ledger->filing.checkpointed = 0;
  } else {
    spdlog::warn("a checkpoint of {} has failed: {}", ledger->name(), failure->what());
  }
}

void Curator::stop() {
  *stopping_ = true;
  loaders_.join();
  writers_.join();
}

void Curator::put_away(const LedgerPtr& ledger, const CommitPtr& last) {
  if (last->work - ledger->filing.checkpointed >
      std::max<double>(kQuickReplay, ledger->filing.cost))
    checkpoint(ledger, last, {});
}

}  // namespace lifed
