#include "server/session/channels.hpp"

#include <fmt/format.h>

#include "server/session/changes_feed.hpp"

namespace lifed {
namespace {

constexpr std::string_view kSupervision = "supervision";
constexpr std::string_view kTicks = "ticks:";
constexpr std::string_view kChanges = "changes:";

/// The most memory that a message of `supervision` or `ticks:NAME` takes, near enough.
constexpr size_t kMessageBytes = 512;

std::string universe_of(const std::string& channel) {
  return channel.substr(channel.find(':') + 1);
}

/// A subscription whose messages do not depend on each other. If some were dropped before the
/// client had read them, the next message says how many.
class MessageFeed final : public Subscription {
 public:
  /// The caller holds the mutex.
  MessageFeed(std::mutex& mutex, std::shared_ptr<Backlog<Record>> backlog, Channels::Wake wake)
      : mutex_(mutex), reader_(std::in_place, std::move(backlog), std::move(wake)) {}
  ~MessageFeed() override {
    const std::scoped_lock lock(mutex_);
    reader_.reset();
  }

  std::optional<Record> next() override {
    const std::scoped_lock lock(mutex_);
    auto read = reader_->next();
    if (!read) return std::nullopt;
    if (read->missed > 0) read->item.push_back({"dropped", Count(read->missed)});
    return std::move(read->item);
  }

 private:
  std::mutex& mutex_;  ///< The mutex of `Channels`. Here it guards `reader_`.
  std::optional<Backlog<Record>::Reader> reader_;
};

/// Returns a channel's backlog, which is made if the channel has no subscribers yet.
template <class Item>
std::shared_ptr<Backlog<Item>> share(std::weak_ptr<Backlog<Item>>& known, SharedContext& context) {
  auto backlog = known.lock();
  if (!backlog) known = backlog = std::make_shared<Backlog<Item>>(context);
  return backlog;
}

/// Whether `next` has only moved the cells that `last` has on workers.
bool is_relocation(const Commit& last, const Commit& next) {
  return last.world.is_on_workers() && last.revision == next.revision &&
         last.world.generation() == next.world.generation() &&
         last.run.has_value() == next.run.has_value();
}

}  // namespace

void Channels::check(const std::string& channel, const Runtime& runtime) {
  if (channel.starts_with(kTicks) || channel.starts_with(kChanges)) {
    runtime.find(universe_of(channel));
  } else if (channel != kSupervision) {
    throw Refusal(Code::unknown,
                  fmt::format("the channels are supervision, ticks:NAME and changes:NAME, not {}",
                              excerpt(channel)));
  }
}

std::unique_ptr<Subscription> Channels::subscribe(const std::string& channel, Services& services,
                                                  const Wake& wake) {
  const Runtime& runtime = services.runtime;
  check(channel, runtime);
  SharedContext& context = runtime.context();
  const UniversePtr universe =
      channel == kSupervision ? nullptr : runtime.find(universe_of(channel));
  const std::scoped_lock lock(mutex_);
  if (!universe) return std::make_unique<MessageFeed>(mutex_, share(reports_, context), wake);

  const CommitPtr last = universe->last();
  UniverseChannels& own =
      universes_
          .try_emplace(universe->name(), UniverseChannels{.generation = last->world.generation()})
          .first->second;
  if (channel.starts_with(kTicks))
    return std::make_unique<MessageFeed>(mutex_, share(own.ticks, context), wake);
  return make_changes_feed(mutex_, share(own.changes, context), universe->name(),
                           universe->is_loading() ? nullptr : last, services, wake);
}

void Channels::on_report(const otp::Report& report) {
  const std::scoped_lock lock(mutex_);
  const auto backlog = reports_.lock();
  if (!backlog) return;
  Record message{{"event", std::string(to_string(report.event))},
                 {"path", report.path},
                 {"restarts", Count(report.restarts)}};
  if (!report.reason.empty()) message.push_back({"reason", report.reason});
  backlog->add(std::move(message), kMessageBytes);
}

void Channels::on_commit(const std::string& universe, const CommitPtr& commit) {
  const std::scoped_lock lock(mutex_);
  const auto found = universes_.find(universe);
  if (found == universes_.end() || commit->serial <= found->second.serial) return;
  UniverseChannels& own = found->second;
  own.serial = commit->serial;
  const World& world = commit->world;
  const bool advanced = std::exchange(own.generation, world.generation()) != world.generation();

  const auto ticks = own.ticks.lock();
  if (ticks && (advanced || commit->ended)) {
    Record message{{"generation", world.generation()}, {"population", world.population()}};
    if (commit->ended) message.push_back({"ended", Count(1)});
    ticks->add(std::move(message), kMessageBytes);
  }
  const auto changes = own.changes.lock();
  if (changes) {
    // Older commits would keep their shards on a worker that wants to leave.
    if (changes->latest() != nullptr && is_relocation(**changes->latest(), *commit))
      changes->clear();
    changes->add(commit, kMessageBytes + world.bytes_anywhere());
  }
  if (!ticks && !changes) universes_.erase(found);
}

}  // namespace lifed
