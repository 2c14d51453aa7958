#pragma once

#include "life/analysis/ash.hpp"

namespace lifed {

/// Splits an object into the smallest ones that do not need each other, such as a traffic light's
/// four blinkers, and returns their apgcodes. Its phase and orientation make no difference.
///
/// The *parts* of an object are the connected pieces of all its phases laid together. They are
/// divided into as many groups as possible that each evolve alone just as they do in company.
/// `rule` must be on the unbounded plane.
std::vector<std::string> separate(const Object& object, const Rule& rule, const Budget& budget);

}  // namespace lifed
