#pragma once

#include <future>
#include <memory>

namespace lifed {

/// Makes an asynchronous call synchronous: passes `start` a callback, blocks until the callback is
/// called, and returns its argument.
template <class Result = void, class Start>
Result wait_for(Start start) {
  auto promise = std::make_shared<std::promise<Result>>();
  std::future<Result> future = promise->get_future();
  start(
      [promise = std::move(promise)](auto... result) { promise->set_value(std::move(result)...); });
  return future.get();
}

bool is_ready(const auto& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace lifed
