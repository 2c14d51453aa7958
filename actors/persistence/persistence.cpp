#include "actors/persistence/persistence.hpp"

#include <spdlog/spdlog.h>

#include "life/base/wait.hpp"

namespace lifed {
namespace {

/// Runs `work` in a transaction, and answers with its result once that has been committed.
template <class Value>
void transact(StoreWriter& writer, bool sync, std::function<Value(store::Store&)> work,
              Storage::Answer<Value> answer) {
  const auto result = std::make_shared<Value>();
  writer.write(
      sync, [result, work = std::move(work)](store::Store& store) { *result = work(store); },
      [result, answer = std::move(answer)](const std::optional<Refusal>& failure) {
        failure ? answer(std::unexpected(*failure)) : answer(std::move(*result));
      });
}

}  // namespace

std::shared_ptr<Journal> Persistence::make_journal(const UniverseState* source) {
  return std::make_shared<StoredUniverse>(context_, context_.writer->new_id(),
                                          source != nullptr ? stored(*source).id.load() : 0);
}

std::shared_ptr<Journal> Persistence::open_journal(store::Id id) const {
  return std::make_shared<StoredUniverse>(context_, id, id);
}

void Persistence::add(const UniversePtr& universe, Finished stored) {
  checkpointer_.add(universe, std::move(stored));
}

void Persistence::add_from_past(const UniversePtr& universe, const UniversePtr& source, When when,
                                Finished stored) {
  loader_.replay_past(
      universe, source, std::move(when),
      [this, universe, stored = std::move(stored)](const std::optional<Refusal>& failure) {
        failure ? stored(failure) : checkpointer_.add_here(universe, stored);
      });
}

void Persistence::drop(const UniversePtr& universe, bool forever, Answer<bool> dropped) {
  const auto work = [universe, forever](store::Store& store) {
    StoredUniverse& record = stored(*universe);
    record.dropped = true;
    if (forever) {
      store.remove(record.id);
      return false;
    }
    // A running universe is ahead of its stored head.
    if (const CommitPtr last = universe->last(); universe->is_stored() && !last->ended)
      store.set_head(record.id, head_of(*last));
    return store.drop(record.id);
  };
  transact<bool>(*context_.writer, true, work,
                 [universe, dropped = std::move(dropped)](std::expected<bool, Refusal> kept) {
                   stored(*universe).dropped = kept.has_value();
                   dropped(std::move(kept));
                 });
}

void Persistence::undrop(const UniversePtr& universe, const std::string& name, Finished found) {
  const auto work = [universe, name](store::Store& store) {
    StoredUniverse& record = stored(*universe);
    const auto id = record.dropped ? std::nullopt : store.undrop(name, universe->name());
    if (id) record.id = record.source = *id;
    return id.has_value();
  };
  const auto load = [this, universe, name,
                     found = std::move(found)](const std::expected<bool, Refusal>& exists) {
    if (!exists) return found(exists.error());
    if (!*exists) {
      return found(
          Refusal(Code::unknown,
                  fmt::format("the store keeps no dropped universe {}; see list dropped=true",
                              excerpt(name))));
    }
    found(std::nullopt);
    spdlog::info("undropped {} as {}", name, universe->name());
    loader_.recover(universe, UniverseLoader::Occasion::undrop);
  };
  transact<bool>(*context_.writer, true, work, load);
}

void Persistence::list_dropped(Answer<std::vector<DroppedUniverse>> listed) {
  const auto read = [](store::Store& store) {
    std::vector<DroppedUniverse> all;
    for (const auto& [name, revision, bytes] : store.dropped(limits::kUniverses))
      all.emplace_back(name, revision, bytes);
    return all;
  };
  transact<std::vector<DroppedUniverse>>(*context_.writer, false, read, std::move(listed));
}

void Persistence::stop(const std::vector<UniversePtr>& universes,
                       const std::function<void()>& stop_jobs) {
  StoreWriter& writer = *context_.writer;
  std::vector<std::pair<UniversePtr, CommitPtr>> closed;
  for (const UniversePtr& universe : universes) {
    const bool is_stored = universe->is_stored();
    CommitPtr last = universe->close(shutting_down());
    if (!is_stored || last->ended) continue;
    if (last->serial != stored(*universe).saved_serial)
      writer.save_head(universe, last, Durability::grouped, {});
    closed.emplace_back(universe, std::move(last));
  }
  *stopping_ = true;
  stop_jobs();
  loader_.join();
  checkpointer_.join();
  for (const auto& [universe, last] : closed) {
    if (!last->world.is_on_workers()) checkpointer_.write_last(universe, last);
  }
  wait_for<std::optional<Refusal>>([&](const auto& written) { writer.probe(written); });
  writer.close();
}

}  // namespace lifed
