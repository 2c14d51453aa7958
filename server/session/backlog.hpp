#pragma once

#include <deque>
#include <set>

#include "life/base/limits.hpp"
#include "universe/memory.hpp"

namespace lifed {

/// The latest items of one channel, which all of its subscribers share. Each subscriber has only a
/// position, so one that stops reading costs neither memory nor time. The mutex of `Channels`
/// guards every backlog, and its readers.
template <class Item>
class Backlog {
 public:
  /// One subscriber's position. It starts after the latest item.
  class Reader {
   public:
    /// `wake` is called when an item arrives and this reader had read all the others.
    Reader(std::shared_ptr<Backlog> backlog, std::function<void()> wake)
        : backlog_(std::move(backlog)), wake_(std::move(wake)), next_(backlog_->end()) {
      ++backlog_->readers_;
      backlog_->up_to_date_.insert(this);
    }
    ~Reader() {
      --backlog_->readers_;
      backlog_->up_to_date_.erase(this);
    }
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;

    struct Read {
      Item item;
      uint64_t missed;  ///< How many items before this one were dropped unread.
    };

    std::optional<Read> next() {
      if (next_ == backlog_->end()) return std::nullopt;
      const uint64_t missed = backlog_->first_ - std::min(next_, backlog_->first_);
      next_ += missed;
      Read read{backlog_->items_[next_++ - backlog_->first_].item, missed};
      if (next_ == backlog_->end()) backlog_->up_to_date_.insert(this);
      if (backlog_->up_to_date_.size() == backlog_->readers_) backlog_->clear();
      return read;
    }

   private:
    friend Backlog;

    std::shared_ptr<Backlog> backlog_;
    std::function<void()> wake_;
    uint64_t next_;
  };

  explicit Backlog(SharedContext& context) : context_(context), memory_(context) {}

  /// Adds an item that takes `bytes`, and drops the oldest items that there is no longer room for.
  void add(Item item, size_t bytes) {
    const size_t room =
        std::min(limits::kBacklogBytes, memory_.bytes() + context_.working_room() / 2);
    while (!items_.empty() && (items_.size() == limits::kBacklogMessages || bytes_ + bytes > room))
      drop_oldest();
    items_.push_back({std::move(item), bytes});
    // The latest item is not counted, since a universe's last commit is counted as its board.
    memory_.set(std::exchange(bytes_, bytes_ + bytes));
    for (Reader* reader : std::exchange(up_to_date_, {})) reader->wake_();
  }

  /// The latest item, or null if every reader has had it.
  const Item* latest() const { return items_.empty() ? nullptr : &items_.back().item; }

  /// Drops every item. It must be followed by `add`, unless every reader has had them.
  void clear() {
    while (!items_.empty()) drop_oldest();
    memory_.set(0);
  }

 private:
  struct Entry {
    Item item;
    size_t bytes;
  };

  uint64_t end() const { return first_ + items_.size(); }

  void drop_oldest() {
    bytes_ -= items_.front().bytes;
    items_.pop_front();
    ++first_;
  }

  SharedContext& context_;
  WorkingMemory memory_;
  std::deque<Entry> items_;
  uint64_t first_ = 0;  ///< The number of the oldest item, counting all that there have been.
  size_t bytes_ = 0;
  size_t readers_ = 0;
  std::set<Reader*> up_to_date_;
};

}  // namespace lifed
