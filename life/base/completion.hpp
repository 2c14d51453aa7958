#pragma once

#include <memory>
#include <utility>

namespace lifed {

/// A token that travels with a piece of work, and runs a callback when its last copy is dropped.
/// That happens whether the work finishes or its actor dies, so nobody waits for ever.
using Completion = std::shared_ptr<void>;

template <class Callback>
Completion on_completion(Callback callback) {
  return {nullptr, [callback = std::move(callback)](void*) mutable { callback(); }};
}

}  // namespace lifed
