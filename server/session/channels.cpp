#include "server/session/channels.hpp"

#include <fmt/format.h>

#include <deque>

#include "commands/cell_text.hpp"
#include "life/base/limits.hpp"
#include "life/base/wait.hpp"

namespace lifed {
namespace {

constexpr std::string_view kSupervision = "supervision";
constexpr std::string_view kTicks = "ticks:";
constexpr std::string_view kChanges = "changes:";

/// A long list of cells is cut into messages of about this many.
constexpr size_t kCellsInMessage = 16'384;

std::string universe_of(const std::string& channel) {
  return channel.substr(channel.find(':') + 1);
}

/// A subscription whose messages do not depend on each other. When the backlog is full the oldest
/// are dropped, and the next message sent says how many.
class MessageFeed : public Subscription {
 public:
  MessageFeed(std::mutex& mutex, Channels::Wake wake) : mutex_(mutex), wake_(std::move(wake)) {}

  /// The caller holds the mutex.
  void add(Record message) {
    if (backlog_.size() == limits::kBacklogMessages) {
      backlog_.pop_front();
      ++dropped_;
    }
    backlog_.push_back(std::move(message));
    if (backlog_.size() == 1) wake_();
  }

  std::optional<Record> next() override {
    const std::scoped_lock lock(mutex_);
    if (backlog_.empty()) return std::nullopt;
    Record message = std::move(backlog_.front());
    backlog_.pop_front();
    if (dropped_ > 0) message.push_back({"dropped", Count(std::exchange(dropped_, 0))});
    return message;
  }

 private:
  std::mutex& mutex_;  ///< The mutex of `Channels`. Here it guards `backlog_` and `dropped_`.
  Channels::Wake wake_;
  std::deque<Record> backlog_;
  uint64_t dropped_ = 0;
};

/// A subscription to `supervision`.
class Reports final : public MessageFeed {
 public:
  using MessageFeed::MessageFeed;

  void on_news(const otp::Report& report) {
    Record message{{"event", std::string(to_string(report.event))},
                   {"path", report.path},
                   {"restarts", Count(report.restarts)}};
    if (!report.reason.empty()) message.push_back({"reason", report.reason});
    add(std::move(message));
  }
};

/// A subscription to `ticks:NAME`. It has a message for each change of generation.
class Ticks final : public MessageFeed {
 public:
  Ticks(std::mutex& mutex, Channels::Wake wake, Count generation)
      : MessageFeed(mutex, std::move(wake)), generation_(std::move(generation)) {}

  void on_news(const CommitPtr& commit) {
    if (commit->serial < newest_) return;
    newest_ = commit->serial;
    const World& world = commit->world;
    if (std::exchange(generation_, world.generation()) == world.generation() && !commit->ended)
      return;
    Record message{{"generation", world.generation()}, {"population", world.population()}};
    if (commit->ended) message.push_back({"ended", Count(1)});
    add(std::move(message));
  }

 private:
  Count generation_;
  uint64_t newest_ = 0;
};

/// Formats cells in sorted order, as in `1,0;1,1;1,2`.
std::string cell_list(std::vector<Point> cells, const Board& board = {}) {
  std::ranges::sort(cells);
  std::string out;
  append_cells(out, cells, {"", ',', ';'}, board);
  if (!out.empty()) out.pop_back();
  return out;
}

/// A subscription to `changes:NAME`, which tells the client what to reap and sow to follow a board.
/// The backlog holds commits, which share most of their memory. They are compared only when the
/// client is ready to read.
class ChangesFeed final : public Subscription {
 public:
  ChangesFeed(std::mutex& mutex, Channels::Wake wake, const Services& services)
      : mutex_(mutex), wake_(std::move(wake)), services_(services) {}

  /// The caller holds the mutex.
  void on_news(const CommitPtr& commit) {
    // A new subscriber joins and then fetches the last commit, which may have been heard already.
    if (commit->serial <= newest_) return;
    newest_ = commit->serial;
    const bool was_empty = backlog_.empty();
    if (!was_empty && (backlog_.size() == limits::kBacklogMessages ||
                       backlog_bytes_ + commit->world.bytes_anywhere() > limits::kBacklogBytes)) {
      backlog_.clear();
      backlog_bytes_ = 0;
      behind_ = true;
    }
    backlog_.push_back(commit);
    backlog_bytes_ += commit->world.bytes_anywhere();
    if (was_empty) wake_();
  }

  std::optional<Record> next() override {
    if (!current_ && !fetch_next()) return std::nullopt;
    if (!comparison_ && !is_ready(cells_)) return std::nullopt;
    const World& world = current_->world;
    Record message{{"generation", world.generation()},
                   {"population", world.population()},
                   {"revision", Count(current_->revision)},
                   {"rule", to_string(world.rule())}};
    if (current_->ended) message.push_back({"ended", Count(1)});
    try {
      add_cells(message);
    } catch (const Refusal& refusal) {
      message.push_back({"error", refusal.what()});
      sent_.reset();
    }
    if (!comparison_) current_ = nullptr;
    return message;
  }

 private:
  struct Fetched {
    Board board;
    bool full;  ///< Whether `board` is compared with a blank board, and so is sent whole.
    Comparison comparison;
  };

  /// Takes the next commit, and starts to get its cells.
  bool fetch_next() {
    std::unique_lock lock(mutex_);
    if (backlog_.empty()) return false;
    current_ = std::move(backlog_.front());
    backlog_.pop_front();
    backlog_bytes_ -= current_->world.bytes_anywhere();
    if (std::exchange(behind_, false)) sent_.reset();
    lock.unlock();

    const auto fetch = std::make_shared<std::packaged_task<Fetched()>>(
        [world = current_->world, sent = sent_, budget = services_.budget()] {
          const Board after = world.flat(budget);
          const bool full = !sent || !comparable(sent->rule(), after.rule());
          return Fetched{after, full, {full ? Board(after.rule()) : *sent, after}};
        });
    cells_ = fetch->get_future();
    const Effort effort =
        current_->world.is_flat() ? effort_to_describe(current_->world) : Effort::lengthy;
    if (effort == Effort::instant) {
      (*fetch)();
    } else {
      services_.in_background(effort, [fetch, wake = wake_] {
        (*fetch)();
        wake();
      });
    }
    return true;
  }

  void add_cells(Record& message) {
    bool full = false;
    if (!comparison_) {
      Fetched fetched = cells_.get();
      full = fetched.full;
      comparison_ = std::move(fetched.comparison);
      sent_ = std::move(fetched.board);
    }
    ReapAndSowLists cells = comparison_->take(kCellsInMessage);
    if (comparison_->done()) comparison_.reset();
    message.insert(message.end(), {{"full", Count(full ? 1 : 0)},
                                   {"more", Count(comparison_ ? 1 : 0)},
                                   {"reap", cell_list(std::move(cells.reap))},
                                   {"sow", cell_list(std::move(cells.sow), *sent_)}});
  }

  /// The mutex of `Channels`. Here it guards `backlog_`, `backlog_bytes_`, `newest_` and `behind_`.
  std::mutex& mutex_;
  Channels::Wake wake_;
  const Services& services_;
  std::deque<CommitPtr> backlog_;
  size_t backlog_bytes_ = 0;
  uint64_t newest_ = 0;
  bool behind_ = false;  ///< The backlog overflowed, so the next message sends the whole board.

  CommitPtr current_;
  std::future<Fetched> cells_;
  std::optional<Board> sent_;  ///< The board that the client has been sent, or is being sent.
  std::optional<Comparison> comparison_;
};

/// A feed, with its registration as a listener. The registration is the last member, so it ends
/// before the feed is destroyed.
template <class Feed>
struct RegisteredFeed final : Subscription {
  template <class... Args>
  RegisteredFeed(auto& listeners, const std::string& topic, Args&&... args)
      : feed(std::forward<Args>(args)...),
        place(listeners.join(topic, [this](const auto& news) { feed.on_news(news); })) {}

  std::optional<Record> next() override { return feed.next(); }

  Feed feed;
  std::shared_ptr<void> place;
};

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

std::unique_ptr<Subscription> Channels::subscribe(const std::string& channel,
                                                  const Services& services, const Wake& wake) {
  const Runtime& runtime = services.runtime;
  check(channel, runtime);
  if (channel == kSupervision)
    return std::make_unique<RegisteredFeed<Reports>>(reports_, "", mutex_, wake);
  const UniversePtr universe = runtime.find(universe_of(channel));
  if (channel.starts_with(kTicks)) {
    return std::make_unique<RegisteredFeed<Ticks>>(commits_, universe->name(), mutex_, wake,
                                                   universe->last()->world.generation());
  }
  auto changes = std::make_unique<RegisteredFeed<ChangesFeed>>(commits_, universe->name(), mutex_,
                                                               wake, services);
  if (!universe->is_loading()) {
    const CommitPtr last = universe->last();
    const std::scoped_lock lock(mutex_);
    changes->feed.on_news(last);
  }
  return changes;
}

}  // namespace lifed
