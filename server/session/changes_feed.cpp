#include "server/session/changes_feed.hpp"

#include <future>

#include "commands/cell_text.hpp"
#include "life/base/wait.hpp"

namespace lifed {
namespace {

/// A long list of cells is cut into messages of about this many.
constexpr size_t kCellsInMessage = 16'384;

/// Formats cells in sorted order, as in `1,0;1,1;1,2`.
std::string cell_list(std::vector<Point> cells, const Board& board = {}) {
  std::ranges::sort(cells);
  std::string out;
  append_cells(out, cells, {"", ',', ';'}, board);
  if (!out.empty()) out.pop_back();
  return out;
}

/// The backlog holds commits, which share most of their memory. They are compared only when the
/// client is ready to read.
class ChangesFeed final : public Subscription {
 public:
  ChangesFeed(std::mutex& mutex, std::shared_ptr<Backlog<CommitPtr>> backlog, std::string universe,
              const CommitPtr& first, Services& services, const Channels::Wake& wake)
      : mutex_(mutex),
        reader_(std::in_place, std::move(backlog), wake),
        universe_(std::move(universe)),
        first_(first),
        services_(services),
        wake_(wake),
        memory_(services.runtime.context()) {}

  ~ChangesFeed() override {
    forget_board();
    const std::scoped_lock lock(mutex_);
    reader_.reset();
  }

  std::optional<Record> next() override {
    if (!heading_ && !fetch_next()) return std::nullopt;
    if (!comparison_ && !is_ready(cells_)) return std::nullopt;
    Record message = *heading_;
    if (const auto refusal = refusal_of([&] { add_cells(message); })) {
      message.push_back({"error", refusal->what()});
      forget_board();
    }
    if (!comparison_) heading_.reset();
    return message;
  }

 private:
  struct Fetched {
    Board board;
    bool full;  ///< Whether `board` is compared with a blank board, and so is sent whole.
    Comparison comparison;
  };

  CommitPtr take_commit() {
    // If the first commit has gone, a later one is in the backlog.
    CommitPtr commit = std::exchange(first_, {}).lock();
    while (!commit || commit->serial <= serial_) {
      std::unique_lock lock(mutex_);
      auto read = reader_->next();
      lock.unlock();
      if (!read) return nullptr;
      if (read->missed > 0) forget_board();
      commit = std::move(read->item);
    }
    serial_ = commit->serial;
    return commit;
  }

  /// Takes the next commit, and starts to get its cells. The commit itself is not kept, so that a
  /// client that stops reading keeps no shard on a worker that wants to leave.
  bool fetch_next() {
    const CommitPtr commit = take_commit();
    if (!commit) return false;
    const World& world = commit->world;
    heading_ = {{"generation", world.generation()},
                {"population", world.population()},
                {"revision", Count(commit->revision)},
                {"rule", to_string(world.rule())}};
    if (commit->ended) heading_->push_back({"ended", Count(1)});

    const auto result = std::make_shared<std::promise<Fetched>>();
    cells_ = result->get_future();
    const auto fetch = [result, world, sent = sent_](const Budget& budget) {
      const Board after = world.flat(budget);
      const bool full = !sent || !comparable(sent->rule(), after.rule());
      result->set_value({after, full, {full ? Board(after.rule()) : *sent, after}});
    };
    if (world.is_flat() && effort_to_describe(world) == Effort::instant) {
      fetch({});
      return true;
    }
    SharedContext& context = services_.runtime.context();
    const JobPtr job = context.jobs.add({"changes", universe_, Stop::never});
    context.jobs.start(
        job,
        [fetch, &context, &stopping = services_.stopping, wake = wake_] {
          fetch(budget_for_reading(context, [&] {
            if (stopping) throw shutting_down();
          }));
          wake();
        },
        [result, wake = wake_](const Refusal& why) {
          result->set_exception(std::make_exception_ptr(why));
          wake();
        });
    return true;
  }

  void add_cells(Record& message) {
    bool full = false;
    if (!comparison_) {
      Fetched fetched = cells_.get();
      keep_board(std::move(fetched.board));
      full = fetched.full;
      comparison_ = std::move(fetched.comparison);
    }
    ReapAndSowLists cells = comparison_->take(kCellsInMessage);
    if (comparison_->done()) comparison_.reset();
    message.insert(message.end(), {{"full", Count(full ? 1 : 0)},
                                   {"more", Count(comparison_ ? 1 : 0)},
                                   {"reap", cell_list(std::move(cells.reap))},
                                   {"sow", cell_list(std::move(cells.sow), *sent_)}});
  }

  /// A feed keeps a board, and the one before it, until its client has read on. All feeds together
  /// may keep a quarter of the memory, or one feed whatever it needs.
  void keep_board(Board board) {
    const size_t bytes = board.bytes() + (sent_ ? sent_->bytes() : 0);
    forget_board();
    const size_t others = services_.followed_bytes;
    if (others > 0 && others + bytes > services_.runtime.context().memory / 4)
      throw Refusal(Code::limit, "other subscribers hold all the memory that --memory gives them");
    kept_bytes_ = bytes;
    services_.followed_bytes += bytes;
    // The board is often the universe's own, so it must not take all the room that others need.
    memory_.set(std::min(bytes, services_.runtime.context().working_room() / 2));
    sent_ = std::move(board);
  }

  void forget_board() {
    services_.followed_bytes -= std::exchange(kept_bytes_, 0);
    memory_.set(0);
    sent_.reset();
  }

  std::mutex& mutex_;  ///< The mutex of `Channels`. Here it guards `reader_`.
  std::optional<Backlog<CommitPtr>::Reader> reader_;
  const std::string universe_;
  std::weak_ptr<const Commit> first_;
  Services& services_;
  Channels::Wake wake_;
  uint64_t serial_ = 0;  ///< The serial of the last commit that was taken.

  std::optional<Record> heading_;  ///< The first fields of the messages for that commit.
  std::future<Fetched> cells_;
  std::optional<Board> sent_;  ///< The board that the client has been sent, or is being sent.
  std::optional<Comparison> comparison_;
  size_t kept_bytes_ = 0;  ///< This feed's part of `Services::followed_bytes`.
  WorkingMemory memory_;
};

}  // namespace

std::unique_ptr<Subscription> make_changes_feed(std::mutex& mutex,
                                                std::shared_ptr<Backlog<CommitPtr>> backlog,
                                                const std::string& universe, const CommitPtr& first,
                                                Services& services, const Channels::Wake& wake) {
  if (first) wake();
  return std::make_unique<ChangesFeed>(mutex, std::move(backlog), universe, first, services, wake);
}

}  // namespace lifed
