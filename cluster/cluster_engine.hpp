#pragma once

#include "cluster/cluster.hpp"
#include "life/engines/engine.hpp"

namespace lifed::cluster {

/// Makes an engine that spreads a large board over the workers and steps it there. Patch (1, i) is
/// the i-th shard. Any other world is left to the engine `local`.
EnginePtr make_cluster_engine(EnginePtr local, std::shared_ptr<Cluster> cluster);

}  // namespace lifed::cluster
