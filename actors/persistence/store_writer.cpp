#include "actors/persistence/store_writer.hpp"

#include <spdlog/spdlog.h>

#include <boost/unordered/unordered_flat_map.hpp>

#include "actors/persistence/stored_universe.hpp"
#include "life/base/wait.hpp"

namespace lifed {
namespace {

/// A checkpoint is written in transactions of about this size, so that no edit waits long behind
/// it.
constexpr size_t kTransactionBytes = limits::kMebibyte;

}  // namespace

class StoreWriter::StagedCheckpoint {
 public:
  StagedCheckpoint(std::shared_ptr<StoreWriter> store_writer, store::Checkpoint checkpoint)
      : store_writer_(std::move(store_writer)), checkpoint_(std::move(checkpoint)) {}
  StagedCheckpoint(const StagedCheckpoint&) = delete;
  StagedCheckpoint& operator=(const StagedCheckpoint&) = delete;

  ~StagedCheckpoint() {
    if (written_ == 0) return;
    store_writer_->write(false, [id = checkpoint_.id](store::Store& store) { store.discard(id); },
                         {});
  }

  void add(std::string piece) {
    checkpoint_.bytes += piece.size();
    held_bytes_ += piece.size();
    held_.push_back(std::move(piece));
    if (held_bytes_ < kTransactionBytes) return;
    store_writer_->write_and_wait(false, [this](store::Store& store) { write_held(store); });
    written_ += std::ssize(std::exchange(held_, {}));
    held_bytes_ = 0;
  }

  void set_header(std::string header) { checkpoint_.header = std::move(header); }

  void seal(store::Store& store, store::Id universe) const {
    write_held(store);
    store.seal(universe, checkpoint_);
  }

 private:
  void write_held(store::Store& store) const {
    int64_t number = written_;
    for (const std::string& piece : held_) store.add_piece(checkpoint_.id, number++, piece);
  }

  std::shared_ptr<StoreWriter> store_writer_;
  store::Checkpoint checkpoint_;
  std::vector<std::string> held_;
  size_t held_bytes_ = 0;
  int64_t written_ = 0;
};

store::Head head_of(const Commit& commit) {
  return {{commit.revision, commit.world.generation()}, commit.run};
}

StoreWriter::StoreWriter(store::Options options)
    : options_(std::move(options)),
      store_(options_),
      found_(store_.universes()),
      next_id_(store_.unused_id()),
      bytes_(store_.bytes_in_use()) {
  if (const auto& damaged = store_.damaged_file()) {
    spdlog::error(
        "the store had damaged pages, and has been rebuilt from its whole records; the damaged "
        "file is kept as {}",
        damaged->string());
  }
}

store::History StoreWriter::history(store::Id universe) const {
  return {store_.file(), options_.vfs, universe};
}

std::optional<Refusal> StoreWriter::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

void StoreWriter::write(bool sync, Work work, Finished written) {
  enqueue({std::move(work), sync, std::move(written)});
}

void StoreWriter::write_and_wait(bool sync, Work work) {
  const auto failure = wait_for<std::optional<Refusal>>(
      [&](Finished written) { write(sync, std::move(work), std::move(written)); });
  if (failure) throw Refusal(*failure);
}

StoreWriter::Task StoreWriter::probing(Finished written) {
  return {[](store::Store& store) { store.touch(); }, true, std::move(written)};
}

void StoreWriter::save_head(UniversePtr universe, CommitPtr commit, Durability durability,
                            Finished written) {
  Task task{nullptr, durability == Durability::synced, std::move(written), std::move(universe),
            std::move(commit)};
  std::unique_lock writing(store_mutex_, std::defer_lock);
  if (durability == Durability::prompt && !closed_ && writing.try_lock())
    return write_all({&task, 1});
  enqueue(std::move(task));
}

StoreWriter::StagedPtr StoreWriter::stage(const Commit& commit, bool loaded, const Budget& budget) {
  const auto staged = std::make_shared<StagedCheckpoint>(
      shared_from_this(), store::Checkpoint{new_id(), head_of(commit).moment, loaded, 0, {}});
  staged->set_header(store::write_snapshot(
      {commit.world, std::string(commit.engine->setting()), commit.revision, commit.notes}, budget,
      [&](std::string piece) { staged->add(std::move(piece)); }));
  return staged;
}

void StoreWriter::seal(store::Store& store, store::Id universe, const StagedCheckpoint& staged) {
  staged.seal(store, universe);
}

void StoreWriter::enqueue(Task task) {
  std::unique_lock lock(mutex_);
  if (closed_) {
    lock.unlock();
    if (task.written) task.written(shutting_down());
    return;
  }
  waiting_.push_back(std::move(task));
  const auto wake = waiting_.size() == 1 ? wake_ : nullptr;
  lock.unlock();
  if (wake) wake();
}

void StoreWriter::close() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  const auto wake = std::exchange(wake_, nullptr);
  const std::vector<Task> tasks = std::exchange(waiting_, {});
  lock.unlock();
  for (const Task& task : tasks) {
    if (task.written) task.written(shutting_down());
  }
}

void StoreWriter::attach(std::function<void()> wake) {
  const std::scoped_lock lock(mutex_);
  wake_.swap(wake);
}

void StoreWriter::write_waiting() {
  const std::scoped_lock writing(store_mutex_);
  std::unique_lock lock(mutex_);
  const std::vector<Task> tasks = std::exchange(waiting_, {});
  lock.unlock();
  if (!tasks.empty()) write_all(tasks);
}

void StoreWriter::write_all(std::span<const Task> tasks) {
  const std::optional<Refusal> failure = attempt(tasks);
  if (failure) {
    // A transaction whose sync failed may still be found in SQLite's log after a crash, unless
    // another transaction overwrites it.
    attempt(std::array{probing({})});
  }
  set_failure(failure);
  for (const Task& task : tasks) {
    if (task.written) task.written(failure);
  }
}

std::optional<Refusal> StoreWriter::attempt(std::span<const Task> tasks) {
  boost::unordered_flat_map<UniverseState*, CommitPtr> heads;
  for (const Task& task : tasks) {
    if (!task.universe) continue;
    const CommitPtr last = task.universe->last();
    CommitPtr& head = heads[task.universe.get()];
    const CommitPtr& newest = last->ended ? task.commit : last;
    if (!head || head->serial < newest->serial) head = newest;
  }
  const auto work = [&] {
    for (const auto& [universe, commit] : heads)
      store_.set_head(stored(*universe).id, head_of(*commit));
    for (const Task& task : tasks) {
      if (task.work) task.work(store_);
    }
  };
  const bool sync = std::ranges::any_of(tasks, &Task::sync);
  if (auto failure = refusal_of([&] { store_.transact(sync, work); })) return failure;
  for (const auto& [universe, commit] : heads) stored(*universe).saved_serial = commit->serial;
  ++commits_;
  return std::nullopt;
}

void StoreWriter::set_failure(const std::optional<Refusal>& failure) {
  std::unique_lock lock(mutex_);
  const bool was_failing = std::exchange(failure_, failure).has_value();
  lock.unlock();
  if (failure && !was_failing) spdlog::error("refusing edits: {}", failure->what());
  if (was_failing && !failure) spdlog::info("the store is writing again");
}

void StoreWriter::measure() {
  const std::scoped_lock writing(store_mutex_);
  if (const auto failure = refusal_of([this] { bytes_ = store_.bytes_in_use(); }))
    set_failure(failure);
}

}  // namespace lifed
