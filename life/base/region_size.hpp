#pragma once

namespace lifed {

/// The plane is cut into square *regions*. A region is stepped inside a *window*, which holds the
/// region's cells and a *rim* of its neighbours' cells. Stepping one window is a *visit*.
///
/// The cells outside the window are unknown, so errors creep in from its edge by one cell each
/// generation. The rim's width is therefore the most generations that one visit can take.
/// life/board/region.hpp has a picture.
inline constexpr int kWindowSide = 512;
inline constexpr int kRim = 32;
inline constexpr int kRegionSide = kWindowSide - 2 * kRim;

}  // namespace lifed
