#pragma once

#include "cluster/cluster.hpp"
#include "life/engines/engine.hpp"

namespace lifed::cluster {

/// Spreads a large board over the workers, where patch 1,i is the i-th shard. Any other world is
/// left to `local`.
EnginePtr make_cluster_engine(EnginePtr local, std::shared_ptr<Cluster> cluster);

}  // namespace lifed::cluster
