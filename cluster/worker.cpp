#include "cluster/worker.hpp"

#include <fmt/format.h>

#include "life/base/wait.hpp"

namespace lifed::cluster {
namespace {

std::atomic<uint64_t> handles_made = 0;

std::string encode(Order order, uint64_t from, uint64_t made, const Writer& details) {
  Writer out;
  out.number(static_cast<int>(order)).number(from).number(made).raw(details.bytes());
  return std::move(out).bytes();
}

}  // namespace

void Worker::ask(std::string order, Answered answered) {
  std::unique_lock lock(mutex_);
  if (lost_) {
    lock.unlock();
    if (answered) answered(std::nullopt);
    return;
  }
  const uint64_t number = answered ? ++orders_ : 0;
  if (answered) waiting_.emplace(number, std::move(answered));
  send_(number, std::move(order));
}

void Worker::on_answer(uint64_t number, std::string answer) {
  std::unique_lock lock(mutex_);
  const auto found = waiting_.extract(number);
  lock.unlock();
  if (found) found.mapped()(std::move(answer));
}

void Worker::lose() {
  std::unique_lock lock(mutex_);
  lost_ = true;
  const Send dropped = std::exchange(send_, nullptr);
  const auto waiting = std::exchange(waiting_, {});
  lock.unlock();
  for (const auto& [number, answered] : waiting) answered(std::nullopt);
}

ShardHandle::ShardHandle(WorkerPtr worker) : worker(std::move(worker)), number(++handles_made) {}

ShardHandle::~ShardHandle() { worker->ask(encode(Order::release, number, 0, {}), nullptr); }

WorkerRequest::WorkerRequest(const WorkerPtr& worker, Order order, const ShardHandlePtr& from,
                             const Writer& details, std::function<void()> ready)
    : worker_name_(worker->name),
      made_(order < Order::describe ? std::make_shared<ShardHandle>(worker) : nullptr) {
  const auto promise = std::make_shared<std::promise<std::optional<std::string>>>();
  answer_ = promise->get_future();
  // The callback holds both handles, so that neither shard is released while the worker uses it.
  worker->ask(
      encode(order, from ? from->number : 0, made_ ? made_->number : 0, details),
      [promise, held = std::array{from, made_}, ready = std::move(ready)](auto answer) mutable {
        held = {};
        promise->set_value(std::move(answer));
        if (ready) ready();
      });
}

bool WorkerRequest::done() const { return is_ready(answer_); }

Reader WorkerRequest::answer() {
  std::optional<std::string> bytes = answer_.get();
  if (!bytes) throw WorkerLost();
  Reader in = Reader::of_bytes(std::move(*bytes));
  if (!in.number<bool>()) return in;
  const auto code = static_cast<Code>(in.number());
  // A worker answers `restarted` when it is shutting down.
  if (code == Code::restarted) throw WorkerLost();
  throw Refusal(code, code == Code::limit ? fmt::format("on worker {}, {}", worker_name_, in.text())
                                          : in.text());
}

ShardHandlePtr WorkerRequest::finish() {
  answer();
  return made_;
}

}  // namespace lifed::cluster
