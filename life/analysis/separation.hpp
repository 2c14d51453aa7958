#pragma once

#include "life/analysis/ash.hpp"

namespace lifed {

/// Splits an object into the smallest objects that do not need each other, such as a traffic
/// light's four blinkers, and returns their apgcodes. The object's phase and orientation make no
/// difference.
///
/// The *parts* of an object are the connected pieces of all its phases laid over each other. They
/// are divided into as many groups as possible, such that each group evolves alone just as it does
/// within the whole. `rule` must be on the unbounded plane.
std::vector<std::string> separate(const Object& object, const Rule& rule, const Budget& budget);

}  // namespace lifed
