#pragma once

namespace lifed {

/// The plane is cut into square *regions*. A region is stepped inside a *window*: its own cells and
/// a *rim* of its neighbours'. The rim goes stale by a cell each generation, so its width is also
/// the most generations that one visit can take.
inline constexpr int kWindowSide = 512;
inline constexpr int kRim = 32;
inline constexpr int kRegionSide = kWindowSide - 2 * kRim;

}  // namespace lifed
