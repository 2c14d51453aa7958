#pragma once

#include "server/session/channels.hpp"

namespace lifed {

/// Makes a subscription to `changes:NAME`, which tells the client what to reap and sow to follow a
/// board. It starts from `first`, which may be null. The caller holds `mutex`, which guards the
/// backlog.
std::unique_ptr<Subscription> make_changes_feed(std::mutex& mutex,
                                                std::shared_ptr<Backlog<CommitPtr>> backlog,
                                                const std::string& universe, const CommitPtr& first,
                                                Services& services, const Channels::Wake& wake);

}  // namespace lifed
