#pragma once

#include <memory>
#include <utility>

namespace lifed {

/// Travels with a piece of work, and calls back when the last copy is dropped. That happens whether
/// the work is done or its actor dies, so nobody who waits for a receipt waits for ever.
using Completion = std::shared_ptr<void>;

template <class Callback>
Completion on_completion(Callback callback) {
  return {nullptr, [callback = std::move(callback)](void*) mutable { callback(); }};
}

}  // namespace lifed
