#pragma once

#include "actors/ledger.hpp"

namespace lifed {

/// Takes a universe that is loading along a route, and blocks until it is there. Its own actors do
/// the stepping, so that is as fast as it was the first time. Throws a refusal if it cannot.
void replay(store::Route route, const std::optional<Run>& run, Ledger& ledger,
            const std::shared_ptr<const std::atomic<bool>>& stop);

}  // namespace lifed
