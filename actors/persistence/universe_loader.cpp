#include "actors/persistence/universe_loader.hpp"

#include <spdlog/spdlog.h>

#include <boost/asio/post.hpp>

#include "actors/persistence/replay.hpp"
#include "universe/memory.hpp"

namespace lifed {

StopCheck UniverseLoader::stop_check(const UniversePtr& universe) const {
  return [universe, stopping = stopping_] {
    if (*stopping) throw shutting_down();
    if (universe->last()->ended) throw universe->why_interrupted();
  };
}

void UniverseLoader::load(const UniversePtr& universe, Occasion occasion) {
  const StopCheck check_stop = stop_check(universe);
  check_stop();
  store::Head head;
  store::Route route = [&] {
    store::History history = context_.writer->history(stored(*universe).id);
    head = history.head();
    return history.route(head.moment, budget_for_edit(universe, check_stop),
                         assembler_for(context_));
  }();
  if (route.damage) {
    spdlog::warn("{} is replayed from an earlier checkpoint: {}", universe->name(),
                 route.damage->what());
    stored(*universe).checkpointed_work = -std::numeric_limits<double>::infinity();
  }
  replay(std::move(route), head.run, universe, check_stop);
  const size_t bytes = universe->last()->bytes();
  const size_t allowed = universe->context().all_boards();
  if (occasion == Occasion::undrop) {
    if (universe->may_take_all_memory && universe->context().board_bytes > allowed)
      refuse_for_memory(allowed);
  } else if (recovered_bytes_.fetch_add(bytes) + bytes > allowed && universe->may_take_all_memory) {
    recovered_bytes_ -= bytes;
    refuse_for_memory(allowed);
  }
  spdlog::info("{} is back at revision {}, generation {}{}", universe->name(), head.moment.revision,
               head.moment.generation.str(), head.run ? ", running" : "");
}

void UniverseLoader::recover(const UniversePtr& universe, Occasion occasion) {
  post(threads_, [this, universe, occasion] {
    const JobPtr job = context_.shared->jobs.add({"recover", universe->name(), Stop::never});
    auto failure = refusal_of([&] { load(universe, occasion); });
    if (failure && failure->code() == Code::limit) {
      // At some point in its history the universe may have needed more memory than the other
      // universes leave it, so try again with all of the memory.
      const std::scoped_lock lock(replaying_alone_);
      universe->may_take_all_memory = true;
      failure = refusal_of([&] { load(universe, occasion); });
      universe->may_take_all_memory = false;
    }
    context_.writer->write(false,
                           [id = stored(*universe).id.load(), failed = failure.has_value()](
                               store::Store& store) { store.spare(id, failed); },
                           {});
    job->finish();
    if (!failure) return universe->finish_loading({});
    // A worker was lost during the replay, so start again.
    if (failure->code() == Code::restarted && !*stopping_ && !universe->last()->ended)
      return recover(universe, occasion);
    const Refusal why(failure->code(),
                      fmt::format("{} could not be loaded: {}", universe->name(), failure->what()));
    if (!universe->last()->ended) spdlog::error("{}", why.what());
    universe->finish_loading(why);
  });
}

void UniverseLoader::replay_past(const UniversePtr& universe, const UniversePtr& source, When when,
                                 const Finished& arrived) {
  std::optional<store::Moment> now;
  if (!source->failure()) now = head_of(*source->last()).moment;
  JobTable& jobs = context_.shared->jobs;
  const JobPtr job = jobs.add({"fork", universe->name(), Stop::cancel, [universe] {
                                 universe->close({Code::paused, "the fork was cancelled"});
                               }});
  const auto work = [=, this, id = stored(*source).id.load(), when = std::move(when)] {
    const StopCheck check_stop = stop_check(universe);
    store::Route route = [&] {
      store::History history = context_.writer->history(id);
      return history.route(history.find(when, now ? *now : history.last_known()),
                           budget_for_edit(universe, check_stop), assembler_for(context_));
    }();
    replay(std::move(route), {}, universe, check_stop);
    job->finish();
    arrived({});
  };
  jobs.start(job, work, arrived);
}

}  // namespace lifed
